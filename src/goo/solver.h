#pragma once

#include <memory>
#include <vector>

#include "core/parallel.h"
#include "core/profile.h"
#include "goo/plan.h"
#include "gpu/queue.h"

namespace ooze {

/// The grid of the last substep, on the GPU, for drawing. See find_block.glsl and layout.glsl.
struct FillView {
    gpu::Id table = 0; ///< GridCounts, then the slots
    gpu::Id keys = 0;
    gpu::Id nodes = 0; ///< for each node, two halves: its fill, and the colliders' solid share
    uint32_t table_mask = 0;
    int capacity = 0; ///< in blocks; 0 if there is nothing to draw
};

struct SolverReport {
    int substeps = 0;
    int slowed_steps = 0;
    int stalled_steps = 0;
    double step_ms = 0;
    Profile profile;
};

/// Simulates every body of goo in a world. Bodies are numbered in the order added, with no holes.
class GooSolver {
public:
    virtual ~GooSolver() = default;

    virtual void add(const GooBody& body, std::vector<Particle> particles) = 0;
    virtual void remove(int body) = 0;

    /// One step of OOZE_STEP_SECONDS, from where the level is now.
    virtual void step(const Level& level, const StepSettings& settings, bool profiling) = 0;
    /// Brings motion() and report() up to date. Changes no later step.
    virtual void sync() = 0;

    virtual const GooMotion& motion(int body) const = 0;
    /// Holds the body as it is now, even while motion() lags.
    virtual Box<double> sure_bounds(int body) const = 0;
    virtual std::vector<Particle> read_particles(int body) = 0;
    virtual const SolverReport& report() const = 0;
    virtual FillView fill() = 0;
    /// Bytes of particles and grid.
    virtual size_t memory() const = 0;
};

/// `queue` may be null, and is needed only by fill().
std::unique_ptr<GooSolver> make_cpu_solver(Threads& threads, gpu::Queue* queue);
std::unique_ptr<GooSolver> make_gpu_solver(gpu::Queue& queue);

const char* simd_target_name();

} // namespace ooze
