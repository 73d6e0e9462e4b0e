#pragma once

#include <functional>

#include "goo/plan.h"
#include "goo/solver.h"
#include "level/level_buffers.h"

namespace ooze::gpu_goo {

#include "goo/gpu/goo_gpu_types.glsl"

using LoadWords = std::array<ivec3, kMoments>;

/// What lasts from step to step.
struct Stored {
    explicit Stored(gpu::Queue& queue) : particles(queue), states(queue) {}
    gpu::Buffer particles, states;
};

/// What the slow terms need to know of the molds.
struct Shapers {
    const gpu::Buffer &directions, &molds;
};

/// The grid, the scratch space of a run, and the dispatches of a step's substeps.
class Passes {
public:
    explicit Passes(gpu::Queue& queue);

    /// Loses the grid if the block capacity changes.
    void reserve(int particles, int bodies, int block_capacity);
    /// `workload` is that of the bodies that are awake, as last seen. Kernels loop when they find more.
    void upload(const StepPlan& plan, const Level& level, Workload workload);

    /// Both expect upload(), and leave fill(). `mark` is called with the name of each pass before its commands.
    void step(const Stored& stored, Shapers shapers, const StepPlan& plan,
              const std::function<void(const char*)>& mark);
    void survey(const Stored& stored);

    /// Results that hold the GridCounts of the last run, and each body's Workload.
    gpu::Id read_back_counts();
    gpu::Id read_back_workloads(int first_body, int bodies);
    /// The moments of each watch, as LoadWords; and a CoarseDensityBlock for each block that there is room for.
    gpu::Id read_back_loads();
    gpu::Id read_back_sketch();

    Run whole_step() const;
    const gpu::Buffer& bodies() const { return bodies_; }
    const gpu::Buffer& chunks() const { return chunks_; }
    int chunk_count() const { return int(listed_chunks_.size()); }
    /// But for the states and the points.
    FillView fill() const;
    size_t memory() const;

private:
    void take_run(const Stored& stored, Shapers shapers, const StepPlan& plan, Run run,
                  const std::function<void(const char*)>& mark);
    void bin(const gpu::Buffer& particles, const Run& run);
    void sample_level(const Run& run);
    void open(const gpu::Buffer& particles, const Run& run);
    void refresh_slow_field(const gpu::Buffer& states, Shapers shapers, const Run& run);
    void gather_slow_terms(const Run& run);
    void meet_unlike(const Run& run);
    void update_nodes(const Run& run);
    void advance(const gpu::Buffer& particles, const Run& run);
    void advance_alone(const gpu::Buffer& particles, const Run& run);
    void close(const gpu::Buffer& particles, const Run& run);
    void add_loads(const Run& run);
    void keep_fill(const Run& run);
    size_t workloads_offset() const { return sizeof(GridCounts) + 4 * sizeof(int) * (table_mask_ + 1); }

    gpu::Queue& queue_;
    LevelBuffers level_;
    gpu::Buffer bodies_, places_, order_, state_, table_, keys_, links_, jobs_, grids_, witnesses_, walls_, grips_,
        slow_terms_, slopes_, fill_, moments_, kicks_;
    gpu::Buffer pushes_{queue_}, loads_{queue_}, sketch_{queue_};
    gpu::SteadyBuffer chunks_{queue_}, watches_{queue_};
    Vector<int> watched_;
    Vector<Chunk> listed_chunks_;
    int particle_count_ = 0, body_count_ = 0, block_capacity_ = 0, block_groups_ = 0, job_groups_ = 0;
    uint32_t table_mask_ = 0;
    int job_size_ = kSmallJob;
    bool is_one_pass_ = false; ///< each substep
};

} // namespace ooze::gpu_goo
