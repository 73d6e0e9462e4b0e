#pragma once

#include <ooze/gpu.h>

#include <memory>

#include "core/id_pool.h"
#include "core/parallel.h"
#include "level/level.h"
#include "world/goos.h"

namespace ooze {

/// Owns the level and the goo, and fixes the order of a step. Expects definitions that passed check_settings().
class World {
public:
    explicit World(const OozeWorldDef& def);

    void step(double seconds);
    void set_profiling(bool on) { profiling_ = on; }
    bool is_profiling() const { return profiling_; }
    uint64_t steps() const { return steps_; }
    OozeWorldStats stats() const;

    OozeColliderId add_collider(const OozeColliderDef& def);
    void remove_collider(OozeColliderId id);
    int index_of(OozeColliderId id) const { return collider_ids_.place_of(id); }
    Level& level() { return level_; }
    Goos& goos() { return goos_; }

    /// Null without a runner.
    gpu::Queue* queue() { return queue_.get(); }

private:
    int max_steps_;
    double unspent_seconds_ = 0;
    uint64_t steps_ = 0;
    bool profiling_ = false;

    Threads threads_;
    std::unique_ptr<gpu::Queue> queue_;
    Level level_;
    Goos goos_;
    IdPool<OozeColliderId> collider_ids_{"collider"};
};

} // namespace ooze
