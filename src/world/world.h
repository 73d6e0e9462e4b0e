#pragma once

#include <ooze/gpu.h>

#include <memory>
#include <vector>

#include "core/id_pool.h"
#include "core/parallel.h"
#include "goo/presets.h"
#include "goo/solver.h"
#include "level/level.h"

namespace ooze {

/// Owns the level and the goo, and fixes the order of a step. Expects definitions that passed check_settings().
class World {
public:
    explicit World(const OozeWorldDef& def);

    void step(double seconds);
    void set_profiling(bool on) { profiling_ = on; }
    OozeWorldStats stats() const;

    OozeColliderId add_collider(const OozeColliderDef& def);
    void remove_collider(OozeColliderId id);
    int index_of(OozeColliderId id) const { return collider_ids_.place_of(id); }
    Level& level() { return level_; }

    OozeGooId add_goo(const OozeGooDef& def);
    void remove_goo(OozeGooId id);
    int index_of(OozeGooId id) const { return goo_ids_.place_of(id); }
    GooSolver& goo() { return *goo_; }
    int goo_count() const { return int(goos_.size()); }
    int particle_count(int body) const { return goos_[body].particles; }
    const Look& look(int body) const { return goos_[body].look; }
    double cell_size() const { return cell_size_; }
    /// Changes whenever the goo's grid does.
    uint64_t goo_revision() const { return steps_ + removals_; }

    /// Null without a runner.
    gpu::Queue* queue() { return queue_.get(); }

private:
    struct Goo {
        int particles;
        Look look;
    };

    int count_particles(const OozeGooDef& def, double cell_size) const;

    StepSettings settings_;
    int max_steps_;
    uint32_t next_seed_;
    double cell_size_;
    double unspent_seconds_ = 0;
    uint64_t steps_ = 0, removals_ = 0;
    bool profiling_ = false;

    Threads threads_;
    std::unique_ptr<gpu::Queue> queue_;
    Level level_;
    std::unique_ptr<GooSolver> goo_;
    std::vector<Goo> goos_;
    IdPool<OozeColliderId> collider_ids_{"collider"};
    IdPool<OozeGooId> goo_ids_{"goo"};
};

} // namespace ooze
