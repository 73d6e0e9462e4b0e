#include "world/sprites.h"

#include <fmt/core.h>

#include "world/settings_tables.h"

namespace ooze {

using namespace sprite;

Sprites::Sprites(const OozeWorldDef& def, Threads& threads, gpu::Queue* queue)
    : gravity_(load3(def.gravity) != vec3(0) ? length(load3(def.gravity)) : 9.81),
      threads_(threads),
      waves_(def.backend == OOZE_BACKEND_GPU ? make_gpu_waves(sheets_, *queue)
                                             : make_cpu_waves(sheets_, threads, queue)) {}

OozeSpriteId Sprites::add(const OozeSpriteDef& def) {
    constexpr size_t kMaxSprites = 20'000;
    if (actors_.size() >= kMaxSprites)
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("a world holds at most {} sprites", kMaxSprites));
    actors_.emplace_back(def, sheets_, gravity_);
    return actor_ids_.emplace_back(ids_.append());
}

void Sprites::remove(OozeSpriteId id) {
    const int place = ids_.place_of(id);
    free_slot(actors_[place]);
    actors_.erase(actors_.begin() + place), actor_ids_.erase(actor_ids_.begin() + place);
    ids_.erase(id);
}

void Sprites::free_slot(Actor& actor) {
    if (actor.slot >= 0) free_slots_.push_back(std::exchange(actor.slot, -1));
}

void Sprites::step(const Probes& probes, bool is_timed) {
    orders_.jobs.clear(), orders_.sources.clear();
    for (Actor& actor : actors_) {
        actor.step(probes[actor.def.mask]);
        if (actor.ripples.is_still()) {
            free_slot(actor);
            continue;
        }
        WaveJob& job = orders_.jobs.emplace_back(actor.ripples.step(sheets_, actor.frame(), orders_.sources));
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

void Sprites::set_lead(float lead) {
    for (Actor& actor : actors_) actor.lead = lead;
}

void Sprites::visit(Archive& archive) {
    archive(sheets_, free_slots_, actor_ids_, ids_, orders_.slots), archive.records(orders_.jobs);
    archive.list(actors_, [&](Actor* saved) {
        OozeSpriteDef def = saved != nullptr ? saved->def : OozeSpriteDef{};
        archive.definition(def, offsetof(OozeSpriteDef, position));
        if (archive.is_loading()) check_settings(settings_of(OOZE_DEF_SPRITE), &def);
        archive(saved != nullptr ? *saved : actors_.emplace_back(def, sheets_, gravity_));
    });
    const auto states = archive.pass(archive.is_loading() ? std::vector<vec2>() : waves_->states(orders_));
    Archive::expect(states.size() == orders_.jobs.size() * kWaveCells);
    if (archive.is_loading()) waves_->restore(orders_, states);
}

Grid<float> Sprites::wave_heights(const Actor& actor) const {
    const Frame& frame = actor.frame();
    Grid<float> heights(frame.full_size);
    if (actor.slot < 0) return heights;
    const std::vector<uvec2> shown = waves_->read(actor.slot);
    const Grid<int> cells = sheets_.cells_of(frame);
    const ivec2 first = round(frame.corner + vec2(0.5 * frame.full_size.x, 0));
    const auto metres = float(length(actor.resting_pose().up)) * frame.cell_size();
    for_each_pixel(frame.size, 0, [&](ivec2 at) {
        if (cells[at] >= 0)
            heights[{first.x + at.x, frame.full_size.y - 1 - first.y - at.y}] =
                metres * unpackHalf2x16(shown[cells[at]].y).y;
    });
    return heights;
}

std::vector<std::pair<vec2, vec2>> Sprites::mesh_of(const Actor& actor) const {
    const std::vector<uvec2> shown = actor.slot >= 0 ? waves_->read(actor.slot) : std::vector(kShownSize, uvec2(0));
    std::vector<std::pair<vec2, vec2>> vertices;
    for_each_pixel(ivec2(kMeshSide), 0, [&](ivec2 vertex) {
        const vec2 cells = vertex * kCellsInQuad, shift = unpackHalf2x16(shown[kWaveCells + vertices.size()].x);
        vertices.emplace_back(actor.frame().from_cells(cells), actor.frame().from_cells(cells + shift));
    });
    return vertices;
}

} // namespace ooze
