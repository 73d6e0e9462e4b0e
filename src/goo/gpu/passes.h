#pragma once

#include <functional>

#include "goo/gpu/particle_store.h"
#include "goo/plan.h"
#include "goo/solver.h"
#include "level/level_buffers.h"

namespace ooze::gpu_goo {

using LoadWords = std::array<ivec3, kMoments>;
/// Called with the name of each pass before its commands.
using MarkPass = std::function<void(const char*)>;

/// What lasts from step to step.
struct Stored {
    explicit Stored(gpu::Queue& queue) : particles(queue), states(queue) {}
    ParticleStore particles;
    gpu::Buffer states;
};

/// What the slow terms need to know of the molds.
struct MoldBuffers {
    const gpu::Buffer &directions, &molds;
};

/// The grid, and the dispatches of a step's transfers and substeps.
class Passes {
public:
    Passes(gpu::Queue& queue, const Stored& stored) : queue_(queue), stored_(stored) {}

    /// Returns true if a buffer changed its size, which loses the grid.
    bool reserve(int bodies, int block_capacity);
    /// `workload` is that of the bodies that are awake, as last seen. Kernels loop when they find more.
    void upload(const StepPlan& plan, const Level& level, Workload workload);

    /// These expect upload(). Bins and scatters the particles as the last step should have left them.
    void restore_grid(const MarkPass& mark);
    /// Expects that grid. Its samples of the level are used unless `samples_level` is set.
    void take_transfers(const StepPlan& plan, MoldBuffers molds, bool samples_level, const MarkPass& mark);
    /// Bins and scatters the particles for the next step, and leaves fill().
    void finish_step(const MarkPass& mark);
    /// Makes the buffers of fill() outside a step.
    void survey();

    /// Results that hold the GridCounts of the last binning, and each body's Workload.
    gpu::Id read_back_counts();
    gpu::Id read_back_workloads(int first_body, int bodies);
    /// The sums of each watch, as LoadWords; and a CoarseDensityBlock for each block that there is room for.
    gpu::Id read_back_loads();
    gpu::Id read_back_density_grid();

    PassConstants constants(int transfer = kBetweenSteps, int substep = 0) const;
    const gpu::Buffer& bodies() const { return bodies_; }
    const gpu::Buffer& chunks() const { return chunks_; }
    const gpu::Buffer& sums() const { return sums_; }
    LevelBuffers& level() { return level_; }
    int chunk_count() const { return int(listed_chunks_.size()); }
    /// But for the states and the points.
    FillView fill() const;
    size_t memory() const;

private:
    void bin(const PassConstants& pass, const MarkPass& mark);
    /// Shares no written buffer with scatter(), so the two may run together.
    void sample_level(const PassConstants& pass, const MarkPass& mark);
    /// With `substep` 0, the momentum is scattered in each body's `scatter_dt`.
    void scatter(const PassConstants& pass, const MarkPass& mark);
    void scatter_and_keep_fill(const PassConstants& pass, const MarkPass& mark);
    void take_transfer(const StepPlan& plan, MoldBuffers molds, PassConstants pass, const MarkPass& mark);
    /// The buffers that no kernel writes from the end of the binning to the gather.
    auto settled_bindings() const;
    auto particle_bindings() const;
    size_t workloads_offset() const { return sizeof(GridCounts) + 4 * sizeof(int) * (table_mask_ + 1); }
    size_t loads_offset() const { return size_t(body_count_) * kBodySums * sizeof(LoadWords); }

    gpu::Queue& queue_;
    const Stored& stored_;
    LevelBuffers level_{queue_};
    gpu::Buffer bodies_{queue_}, sums_{queue_};
    gpu::Buffer places_{queue_}, order_{queue_}, spray_counts_{queue_};
    gpu::Buffer table_{queue_}, keys_{queue_}, links_{queue_}, jobs_{queue_}, density_grid_{queue_};
    gpu::Buffer grid_{queue_}, motions_{queue_}, walls_{queue_}, fill_{queue_}, flows_{queue_};
    gpu::Buffer halos_{queue_};                    ///< holds the witnesses until the first substep
    gpu::Buffer contacts_{queue_}, kicks_{queue_}; ///< empty while no bodies may touch
    gpu::SteadyBuffer chunks_{queue_}, neighbours_{queue_};
    Vector<Chunk> listed_chunks_;
    int particle_capacity_ = 0, body_count_ = 0, block_capacity_ = 0, block_groups_ = 0, job_groups_ = 0,
        watch_count_ = 0;
    uint32_t table_mask_ = 0, spray_mask_ = 0;
    int job_size_ = kSmallJob;
    bool has_contacts_ = false;
};

} // namespace ooze::gpu_goo
