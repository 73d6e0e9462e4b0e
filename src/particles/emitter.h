#pragma once

#include <functional>
#include <span>

#include "core/archive.h"
#include "core/containers.h"
#include "core/quaternion.h"
#include "particles/birth_schedule.h"

namespace ooze::particles {

inline constexpr int kMaxCount = 4'000'000;

/// One particle system. The cost of a step does not depend on the number of particles.
class Emitter {
public:
    /// Throws for an invalid definition. `start` is the position of the goo or trail that the emitter follows.
    Emitter(const OozeEmitterDef& given, vec3 gravity, uint32_t seed, dvec3 start);

    void place(dvec3 position, const glm::dquat& orientation);
    void stop() { births_.stop(); }
    void step();
    /// Whether the emitter needs record_spawn_points() after each step.
    bool uses_spawn_points() const { return def.source > OOZE_FROM_INSIDE; }
    /// Records where the last step's particles were born, relative to origin(); may be empty. The first points also
    /// fill a prewarmed history.
    void record_spawn_points(std::span<const SpawnPoint> spawn_points);
    /// The number of points that the next record_spawn_points() takes.
    int spawn_points_wanted() const { return needs_prewarm() ? kMaxSpawnPointsPerStep : spawn_points_per_step(); }
    /// For an emitter inside goo: sets the goo's bounds and particle count.
    void follow_goo(const Box<double>& bounds, int particles);

    /// The emitter's state `lead` seconds ago, where `lead` is under a step.
    EmitterState emitter_state(double lead = 0) const;
    int count() const;
    dvec3 origin() const { return origin_; }
    const glm::dquat& turn() const { return rotation_; }
    Box<double> bounds() const;
    /// A ring buffer that holds the spawn points of the last `spawn_ring_steps` steps.
    const Vector<SpawnPoint>& spawn_points() const { return spawn_points_; }
    int spawn_points_per_step() const {
        return uses_spawn_points() ? int(spawn_points_.size()) / state_.spawn_ring_steps : 0;
    }
    int64_t spawn_steps_recorded() const { return spawn_steps_recorded_; }
    /// The live particles, oldest first. `anchor_at` gives a goo particle's position relative to origin().
    Vector<OozeMote> motes(const std::function<vec3(int)>& anchor_at) const;

    /// Covers everything except the definition.
    void serialize(Archive& archive);

    const OozeEmitterDef def;

    bool is_paused = false;

private:
    bool needs_prewarm() const { return def.prewarm != 0 && def.source != OOZE_FROM_SPLASH && !is_prewarmed_; }

    EmitterState state_; ///< the fields that do not change with time
    BirthSchedule births_;
    dvec3 origin_;
    glm::dquat rotation_{1, 0, 0, 0};
    int64_t steps_ = 0, spawn_steps_recorded_ = 0;
    Vector<SpawnPoint> spawn_points_;
    Vector<Box<float>> swept_bounds_; ///< per step: bounds of its spawn points' straight paths over a lifetime
    Box<float> spawn_bounds_;         ///< relative to `origin_`
    bool is_prewarmed_ = false;
};

} // namespace ooze::particles
