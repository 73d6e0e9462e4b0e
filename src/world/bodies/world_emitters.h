#pragma once

#include "world/bodies/spawn_sampler.h"

namespace ooze {

/// A world's emitters, in the order added.
class WorldEmitters {
public:
    struct Entry {
        particles::Emitter emitter;
        SpawnSampler spawn_sampler;
        uint64_t serial; ///< unique among all emitters that the world has ever had
    };

    WorldEmitters(const OozeWorldDef& def, const Models& models, GooBodies& goos, const TrailInstances& trails,
                  gpu::Queue* queue)
        : seed_(def.seed), models_(models), goos_(goos), trails_(trails), queue_(queue) {}

    OozeEmitterId add(const OozeEmitterDef& def);
    void remove(OozeEmitterId id);
    void close_gaps();
    /// Call after stepping the goo and the trails.
    void step();
    void serialize(Archive& archive);

    int live_count() const { return ids_.count(); }
    particles::Emitter& operator[](OozeEmitterId id) { return entries_[ids_.dense_index_of(id)]->emitter; }
    const Vector<std::unique_ptr<Entry>>& all() const { return entries_; }
    /// The index of the goo that carries the emitter's particles, or -1.
    int carrier_of(const particles::Emitter& emitter) const;
    /// Updates every emitter that is inside goo, since a command may have split or moved the goo.
    void follow_goo();
    /// Updates one emitter as follow_goo() does, and returns the emitter.
    const particles::Emitter& follow_goo(OozeEmitterId id);
    /// Reads an emitter's particles. Waits for the GPU if the emitter is inside goo.
    Vector<OozeMote> read(OozeEmitterId id);

private:
    void follow_goo(particles::Emitter& emitter) const;
    SpawnSampler::Seeds seeds_for(Entry& entry);

    uint32_t seed_;
    uint64_t added_count_ = 0;
    const Models& models_;
    GooBodies& goos_;
    const TrailInstances& trails_;
    gpu::Queue* queue_;
    Vector<std::unique_ptr<Entry>> entries_;
    IdPool<OozeEmitterId> ids_{"emitter"};
};

} // namespace ooze
