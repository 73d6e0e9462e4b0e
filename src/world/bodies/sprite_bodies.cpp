#include "world/bodies/sprite_bodies.h"

#include <fmt/core.h>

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
    actors_.emplace_back(def, sheets_, gravity_);
    update_tree(int(actors_.size()) - 1);
    return actor_ids_.emplace_back(ids_.append());
}

void SpriteBodies::remove(OozeSpriteId id) {
    const int index = ids_.erase(id);
    free_slot(actors_[index]);
    tree_.remove(index);
    if (ids_.is_mostly_gaps()) close_gaps();
}

void SpriteBodies::close_gaps() {
    if (!ids_.has_gaps()) return;
    const Gaps gaps = ids_.take_gaps();
    gaps.close(actors_, actor_ids_);
    tree_.close(gaps);
}

void SpriteBodies::update_tree(int index) {
    if (actors_[index].def.plain == 0) tree_.set(index, actors_[index].bounds());
}

void SpriteBodies::free_unused_sheets(Cleanup cleanup) {
    Vector<bool> is_slot_used(orders_.slots);
    for (const SpriteBody& actor : actors_) {
        sheets_.mark_used(actor.def.sheet);
        if (actor.slot >= 0) is_slot_used.at(actor.slot) = true;
    }
    const Compaction links = sheets_.free_unused(cleanup);
    std::erase_if(orders_.jobs, [&](const WaveJob& job) { return !is_slot_used.at(job.slot); });
    for (WaveJob& job : orders_.jobs) job.first_link = links.new_index(job.first_link);
    waves_->revise(orders_);
}

void SpriteBodies::scale_glides(double fraction) {
    for (SpriteBody& actor : actors_) actor.mover.scale_glide(fraction);
}

void SpriteBodies::free_slot(SpriteBody& actor) {
    if (actor.slot >= 0) free_slots_.push_back(std::exchange(actor.slot, -1));
}

void SpriteBodies::step(const Probes& probes, bool is_timed) {
    orders_.jobs.clear();
    orders_.sources.clear();
    for (SpriteBody& actor : actors_) {
        actor.step(probes[actor.def.mask]);
        update_tree(int(&actor - actors_.data()));
        if (actor.wave_driver.is_still()) {
            free_slot(actor);
            continue;
        }
        WaveJob& job = orders_.jobs.emplace_back(actor.wave_driver.step(sheets_, actor.frame(), orders_.sources));
        job.is_new = int(actor.slot < 0);
        if (actor.slot < 0) {
            if (free_slots_.empty()) free_slots_.push_back(orders_.slots++);
            actor.slot = free_slots_.back();
            free_slots_.pop_back();
        }
        job.slot = actor.slot;
    }
    if (!orders_.jobs.empty()) waves_->step(orders_, is_timed);
}

void SpriteBodies::set_lead(float lead) {
    for (SpriteBody& actor : actors_) actor.lead = lead;
}

void SpriteBodies::serialize(Archive& archive) {
    archive("sheets", sheets_);
    archive("free_wave_slots", free_slots_);
    archive("body_ids", actor_ids_);
    archive("ids", ids_);
    archive("wave_slot_count", orders_.slots);
    archive.streams("wave_jobs", orders_.jobs);
    archive.list("bodies", actors_, [&](SpriteBody* saved) {
        OozeSpriteDef def = saved != nullptr ? saved->def : OozeSpriteDef{};
        serialize_definition(archive, def);
        (saved != nullptr ? *saved : actors_.emplace_back(def, sheets_, gravity_)).serialize(archive);
    });
    const auto states = archive.pass("wave_states", archive.is_loading() ? Vector<vec2>() : waves_->states(orders_));
    if (!archive.is_loading()) return;

    archive.expect(actors_.size() == size_t(ids_.count()) && actor_ids_.size() == actors_.size() &&
                   states.size() == orders_.jobs.size() * kWaveCells);
    archive.expect(orders_.slots >= 0 && size_t(orders_.slots) <= actors_.size() + free_slots_.size());
    for (const int slot : free_slots_) archive.expect(is_within(slot, 1, orders_.slots));
    for (const sprite::WaveJob& job : orders_.jobs)
        archive.expect(is_within(job.slot, 1, orders_.slots) &&
                       is_within(job.first_link, kWaveCells, sheets_.links().size()));
    waves_->restore(orders_, states);
    for (int index = 0; index < int(actors_.size()); ++index) {
        archive.expect(ids_.is_at(actor_ids_[index], index) && actors_[index].slot < orders_.slots);
        update_tree(index);
    }
}

PixelGrid<float> SpriteBodies::wave_heights(const SpriteBody& actor) const {
    const SpriteFrame& frame = actor.frame();
    PixelGrid<float> heights(frame.full_size);
    if (actor.slot < 0) return heights;
    const Vector<uvec2> shown = waves_->read(actor.slot);
    const PixelGrid<int> cells = sheets_.cells_of(frame);
    const ivec2 first = round(frame.corner + vec2(0.5 * frame.full_size.x, 0));
    const auto metres = float(length(actor.resting_pose().up)) * frame.cell_size();
    for_each_pixel(frame.size, 0, [&](ivec2 at) {
        if (cells[at] >= 0)
            heights[{first.x + at.x, frame.full_size.y - 1 - first.y - at.y}] =
                metres * unpackHalf2x16(shown[cells[at]].y).y;
    });
    return heights;
}

Vector<std::pair<vec2, vec2>> SpriteBodies::mesh_of(const SpriteBody& actor) const {
    const Vector<uvec2> shown = actor.slot >= 0 ? waves_->read(actor.slot) : Vector<uvec2>(kWaveDisplaySize, uvec2(0));
    Vector<std::pair<vec2, vec2>> vertices;
    for_each_pixel(ivec2(kMeshSide), 0, [&](ivec2 vertex) {
        const vec2 cells = vertex * kCellsInQuad, shift = unpackHalf2x16(shown[kWaveCells + vertices.size()].x);
        vertices.emplace_back(actor.frame().from_cells(cells), actor.frame().from_cells(cells + shift));
    });
    return vertices;
}

} // namespace ooze
