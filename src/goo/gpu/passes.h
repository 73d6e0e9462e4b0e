#pragma once

#include <functional>

#include "goo/plan.h"
#include "goo/solver.h"
#include "level/level_buffers.h"

namespace ooze::gpu_goo {

#include "goo/gpu/layout.glsl"

/// How much there is to do, as last seen. Kernels loop when they find more.
struct Workload {
    int particles;
    int blocks;
    int jobs;
};

/// The grid, the scratch space of a run, and the dispatches of a step.
class Passes {
public:
    explicit Passes(gpu::Queue& queue);

    /// Loses the grid if the block capacity changes.
    void reserve(int particles, int bodies, int block_capacity);

    /// `mark` is called with the name of each pass before its commands.
    void step(const gpu::Buffer& particles, const StepPlan& plan, const Level& level, const Workload& workload,
              const std::function<void(const char*)>& mark);

    /// A result that holds the GridCounts of the last run.
    gpu::Id read_back_counts();
    FillView fill() const;
    int block_capacity() const { return block_capacity_; }
    size_t memory() const;

private:
    void bin(const gpu::Buffer& particles, const Run& run);
    void sample_level(const Run& run);
    void open(const gpu::Buffer& particles, const Run& run);
    void refresh_slow_field(const Run& run);
    void gather_slow_terms(const Run& run);
    void advance(const gpu::Buffer& particles, const Run& run);
    void close(const gpu::Buffer& particles, const Run& run);

    gpu::Queue& queue_;
    LevelBuffers level_;
    gpu::Buffer bodies_, places_, order_, state_, table_, keys_, links_, jobs_, grids_, witnesses_, walls_, slow_terms_,
        slopes_, fill_, moments_;
    int block_capacity_ = 0, block_groups_ = 0, job_groups_ = 0;
    uint32_t table_mask_ = 0;
};

} // namespace ooze::gpu_goo
