#include "world/bodies/world_emitters.h"

#include <fmt/format.h>

#include "world/snapshot/definitions.h"

namespace ooze {

using particles::Emitter;

OozeEmitterId WorldEmitters::add(const OozeEmitterDef& def) {
    constexpr int kMaxTriangles = 256;
    constexpr int kMaxEmitters = 16'384;
    if (ids_.count() >= kMaxEmitters)
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("a world holds at most {} emitters", kMaxEmitters));
    models_.textures.get_held(def.texture);
    if (const int triangles = def.draw == OOZE_DRAW_MODEL ? models_.get_held(def.model).triangles : 0;
        triangles > kMaxTriangles)
        throw Error(
            OOZE_BAD_ARGUMENT,
            fmt::format("the mesh has {} triangles, but a particle may have at most {}", triangles, kMaxTriangles),
            "mesh");
    dvec3 start = load3(def.position);
    if (def.source == OOZE_FROM_TRAIL) {
        start = trails_.maker_position(def.trail).value_or(start);
    } else if (def.source > OOZE_FROM_GRID) {
        start = goos_.solver().settled_motion(goos_.index_of(def.goo)).center;
    }
    const uint32_t seed = particles::lowbias32(particles::lowbias32(seed_) + uint32_t(added_count_));
    entries_.emplace_back(new Entry{{def, goos_.gravity(), seed, start}, {queue_, seed}, added_count_});
    if (def.source == OOZE_FROM_SPLASH) seeds_for(*entries_.back()); // records the goo's current fall speed
    ++added_count_;
    return ids_.append();
}

void WorldEmitters::remove(OozeEmitterId id) {
    entries_[ids_.erase(id)].reset();
    if (ids_.is_mostly_gaps()) close_gaps();
}

void WorldEmitters::close_gaps() {
    if (!ids_.has_gaps()) return;
    ids_.take_gaps().close(entries_);
}

SpawnSampler::Seeds WorldEmitters::seeds_for(Entry& entry) {
    const OozeEmitterDef& def = entry.emitter.def;
    const dvec3 origin = entry.emitter.origin();
    const int count = entry.emitter.spawn_points_wanted();
    if (def.source == OOZE_FROM_TRAIL)
        return trails_.has(def.trail)
                   ? entry.spawn_sampler.on_trail(trails_[def.trail].trail, trails_.now(), origin, count)
                   : SpawnSampler::Seeds();
    if (!goos_.has(def.goo) || goos_[goos_.index_of(def.goo)].particles == 0) return {};
    const int goo = goos_.index_of(def.goo);
    return def.source == OOZE_FROM_SURFACE ? entry.spawn_sampler.on_surface(goos_, goo, origin, count)
                                           : entry.spawn_sampler.in_splash(goos_, goo, def.impact, origin, count);
}

void WorldEmitters::step() {
    for (const auto& entry : entries_) {
        if (entry->emitter.is_paused) continue;
        entry->emitter.step();
        if (entry->emitter.uses_spawn_points()) entry->emitter.record_spawn_points(seeds_for(*entry));
    }
}

void WorldEmitters::serialize(Archive& archive) {
    archive("added", added_count_);
    archive("ids", ids_);
    archive.list("bodies", entries_, [&](const std::unique_ptr<Entry>* saved) {
        OozeEmitterDef def = saved != nullptr ? (*saved)->emitter.def : OozeEmitterDef{};
        serialize_definition(archive, def);
        models_.textures.get(def.texture);
        if (def.draw == OOZE_DRAW_MODEL) models_.get(def.model);
        Entry& entry =
            saved != nullptr ? **saved : *entries_.emplace_back(new Entry{{def, vec3(0), 0, dvec3(0)}, {queue_, 0}, 0});
        entry.emitter.serialize(archive);
        archive("sampler", entry.spawn_sampler);
        archive("serial", entry.serial);
    });
    archive.expect(entries_.size() == size_t(ids_.count()));
}

int WorldEmitters::carrier_of(const Emitter& emitter) const {
    return emitter.def.source == OOZE_FROM_INSIDE && goos_.has(emitter.def.goo) ? goos_.index_of(emitter.def.goo) : -1;
}

void WorldEmitters::follow_goo(Emitter& emitter) const {
    const int goo = carrier_of(emitter);
    emitter.follow_goo(goo >= 0 ? goos_.solver().sure_bounds(goo) : Box<double>{}, goo >= 0 ? goos_[goo].particles : 0);
}

void WorldEmitters::follow_goo() {
    for (const auto& entry : entries_) follow_goo(entry->emitter);
}

const Emitter& WorldEmitters::follow_goo(OozeEmitterId id) {
    follow_goo((*this)[id]);
    return (*this)[id];
}

Vector<OozeMote> WorldEmitters::read(OozeEmitterId id) {
    const Emitter& emitter = follow_goo(id);
    const int goo = carrier_of(emitter);
    const Vector<Particle> anchors = goo >= 0 ? goos_.solver().read_particles(goo) : Vector<Particle>();
    return emitter.motes(
        [&](int i) { return lattice_position(anchors[i]) * goos_[goo].body.cell_size - emitter.origin(); });
}

} // namespace ooze
