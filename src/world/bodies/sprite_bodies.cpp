#include "world/bodies/sprite_bodies.h"

#include <fmt/format.h>

#include "world/snapshot/definitions.h"

namespace ooze {

using namespace sprite;

SpriteBodies::SpriteBodies(const OozeWorldDef& def, Threads& threads, gpu::Queue* queue)
    : gravity_(load3(def.gravity) != vec3(0) ? length(load3(def.gravity)) : 9.81),
      threads_(threads),
      waves_(def.backend == OOZE_BACKEND_GPU ? make_gpu_waves(sheets_, *queue)
                                             : make_cpu_waves(sheets_, threads, queue)) {}

OozeSpriteId SpriteBodies::add(const OozeSpriteDef& def) {
    constexpr int kMaxSprites = 20'000;
    if (ids_.count() >= kMaxSprites)
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("a world holds at most {} sprites", kMaxSprites));
    sheets_.get_held(def.sheet);
    bodies_.emplace_back(def, sheets_, gravity_);
    update_tree(int(bodies_.size()) - 1);
    return body_ids_.emplace_back(ids_.append());
}

void SpriteBodies::remove(OozeSpriteId id) {
    const int index = ids_.erase(id);
    free_slot(bodies_[index]);
    tree_.remove(index);
    if (ids_.is_mostly_gaps()) close_gaps();
}

void SpriteBodies::close_gaps() {
    if (!ids_.has_gaps()) return;
    const Gaps gaps = ids_.take_gaps();
    gaps.close(bodies_, body_ids_);
    tree_.close(gaps);
}

void SpriteBodies::update_tree(int index) {
    if (bodies_[index].def.plain == 0) tree_.set(index, bodies_[index].bounds());
}

void SpriteBodies::free_unused_sheets(Cleanup cleanup) {
    Vector<bool> is_slot_used(wave_batch_.slots);
    for (const SpriteBody& body : bodies_) {
        sheets_.mark_used(body.def.sheet);
        if (body.slot >= 0) is_slot_used.at(body.slot) = true;
    }
    // Freeing sheets moves the wave links, to which the last step's jobs still refer.
    const Compaction links = sheets_.free_unused(cleanup);
    std::erase_if(wave_batch_.jobs, [&](const WaveJob& job) { return !is_slot_used.at(job.slot); });
    for (WaveJob& job : wave_batch_.jobs) job.first_link = links.new_index(job.first_link);
    waves_->revise(wave_batch_);
}

void SpriteBodies::scale_glides(double fraction) {
    for (SpriteBody& body : bodies_) body.mover.scale_glide(fraction);
}

void SpriteBodies::free_slot(SpriteBody& body) {
    if (body.slot >= 0) free_slots_.push_back(std::exchange(body.slot, -1));
}

void SpriteBodies::step(const Probes& probes, bool is_timed) {
    wave_batch_.jobs.clear();
    wave_batch_.sources.clear();
    for (SpriteBody& body : bodies_) {
        body.step(probes[body.def.mask]);
        update_tree(int(&body - bodies_.data()));
        // Only a sprite that has waves holds a slot in the wave solver.
        if (body.wave_driver.is_still()) {
            free_slot(body);
            continue;
        }
        WaveJob& job = wave_batch_.jobs.emplace_back(body.wave_driver.step(sheets_, body.frame(), wave_batch_.sources));
        job.is_new = int(body.slot < 0);
        if (body.slot < 0) {
            if (free_slots_.empty()) free_slots_.push_back(wave_batch_.slots++);
            body.slot = free_slots_.back();
            free_slots_.pop_back();
        }
        job.slot = body.slot;
    }
    if (!wave_batch_.jobs.empty()) waves_->step(wave_batch_, is_timed);
}

void SpriteBodies::set_lead(float lead) {
    for (SpriteBody& body : bodies_) body.lead = lead;
}

void SpriteBodies::serialize(Archive& archive) {
    archive("sheets", sheets_);
    archive("free_wave_slots", free_slots_);
    archive("body_ids", body_ids_);
    archive("ids", ids_);
    archive("wave_slot_count", wave_batch_.slots);
    archive.streams("wave_jobs", wave_batch_.jobs);
    archive.list("bodies", bodies_, [&](SpriteBody* saved) {
        OozeSpriteDef def = saved != nullptr ? saved->def : OozeSpriteDef{};
        serialize_definition(archive, def);
        (saved != nullptr ? *saved : bodies_.emplace_back(def, sheets_, gravity_)).serialize(archive);
    });
    const auto states =
        archive.pass("wave_states", archive.is_loading() ? Vector<vec2>() : waves_->states(wave_batch_));
    if (!archive.is_loading()) return;

    archive.expect(bodies_.size() == size_t(ids_.count()) && body_ids_.size() == bodies_.size() &&
                   states.size() == wave_batch_.jobs.size() * kWaveCells);
    archive.expect(wave_batch_.slots >= 0 && size_t(wave_batch_.slots) <= bodies_.size() + free_slots_.size());
    for (const int slot : free_slots_) archive.expect(is_within(slot, 1, wave_batch_.slots));
    for (const sprite::WaveJob& job : wave_batch_.jobs)
        archive.expect(is_within(job.slot, 1, wave_batch_.slots) &&
                       is_within(job.first_link, kWaveCells, sheets_.links().size()));
    waves_->restore(wave_batch_, states);
    for (int index = 0; index < int(bodies_.size()); ++index) {
        archive.expect(ids_.is_at(body_ids_[index], index) && bodies_[index].slot < wave_batch_.slots);
        update_tree(index);
    }
}

PixelGrid<float> SpriteBodies::wave_heights(const SpriteBody& body) const {
    const SpriteFrame& frame = body.frame();
    PixelGrid<float> heights(frame.full_size);
    if (body.slot < 0) return heights;
    const Vector<uvec2> shown = waves_->read(body.slot);
    const PixelGrid<int> cells = sheets_.cells_of(frame);
    const ivec2 first = round(frame.corner + vec2(0.5 * frame.full_size.x, 0));
    const auto metres = float(length(body.resting_pose().up)) * frame.cell_size();
    for_each_pixel(frame.size, 0, [&](ivec2 at) {
        if (cells[at] >= 0)
            heights[{first.x + at.x, frame.full_size.y - 1 - first.y - at.y}] =
                metres * unpackHalf2x16(shown[cells[at]].y).y;
    });
    return heights;
}

Vector<std::pair<vec2, vec2>> SpriteBodies::mesh_of(const SpriteBody& body) const {
    const Vector<uvec2> shown = body.slot >= 0 ? waves_->read(body.slot) : Vector<uvec2>(kWaveDisplaySize, uvec2(0));
    Vector<std::pair<vec2, vec2>> vertices;
    for_each_pixel(ivec2(kMeshSide), 0, [&](ivec2 vertex) {
        const vec2 cells = vertex * kCellsInQuad, shift = unpackHalf2x16(shown[kWaveCells + vertices.size()].x);
        vertices.emplace_back(body.frame().from_cells(cells), body.frame().from_cells(cells + shift));
    });
    return vertices;
}

} // namespace ooze
