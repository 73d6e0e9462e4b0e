#pragma once

#include <ooze/gpu.h>

#include <memory>

#include "core/id_pool.h"
#include "core/parallel.h"
#include "level/level.h"
#include "world/emitters.h"
#include "world/softs.h"
#include "world/sprites.h"
#include "world/trails.h"

namespace ooze {

/// Owns the level and all that moves in it, and fixes the order of a step. Expects definitions that passed
/// check_settings().
class World {
public:
    explicit World(const OozeWorldDef& def);

    void step(double seconds);
    void set_profiling(bool on) { profiling_ = on; }
    bool is_profiling() const { return profiling_; }
    uint64_t steps() const { return steps_; }
    OozeWorldStats stats() const;
    /// See ooze_world_get_profile().
    Profile profile() const;

    OozeColliderId add_collider(const OozeColliderDef& def);
    void remove_collider(OozeColliderId id);
    void set_motion(OozeColliderId id, vec3 velocity, vec3 spin_degrees);
    int index_of(OozeColliderId id) const { return collider_ids_.place_of(id); }
    Level& level() { return level_; }
    Goos& goos() { return goos_; }
    const Probe& probe() const { return probe_; }
    Models& models() { return models_; }
    Softs& softs() { return softs_; }
    Crawlers& crawlers() { return crawlers_; }
    Trails& trails() { return trails_; }
    Sprites& sprites() { return sprites_; }
    Emitters& emitters() { return emitters_; }

    /// Null without a runner.
    gpu::Queue* queue() { return queue_.get(); }

private:
    void take_step();

    int max_steps_;
    double unspent_seconds_ = 0;
    uint64_t steps_ = 0;
    double crawl_ms_ = 0; ///< of the last step, with the trails
    double soft_ms_ = 0, sprite_ms_ = 0;
    bool profiling_ = false;

    Threads threads_;
    std::unique_ptr<gpu::Queue> queue_;
    Level level_;
    Probe probe_{level_};
    Models models_;
    Goos goos_;
    Softs softs_;
    Crawlers crawlers_{probe_, models_, goos_, threads_};
    Trails trails_{probe_, models_, goos_, crawlers_};
    Sprites sprites_;
    Emitters emitters_;
    IdPool<OozeColliderId> collider_ids_{"collider"};
};

} // namespace ooze
