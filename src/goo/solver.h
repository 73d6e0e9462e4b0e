#pragma once

#include <memory>

#include "core/archive.h"
#include "core/containers.h"
#include "core/parallel.h"
#include "core/profile.h"
#include "goo/coarse_density_grid.h"
#include "goo/plan.h"
#include "gpu/queue.h"

namespace ooze {

/// Every body as it is now, on the GPU, for drawing. See find_block.glsl and layout.glsl.
struct FillView {
    gpu::Id table = 0; ///< GridCounts, then the slots
    gpu::Id keys = 0;
    gpu::Id nodes = 0;  ///< for each node, two halves: its fill, and the colliders' solid share
    gpu::Id flows = 0;  ///< for each node, four halves: its velocity in cells a step, and nothing
    gpu::Id states = 0; ///< a BodyState for each body
    gpu::Id points = 0; ///< the bodies' particles in order, each at least as far as Particle::bin
    int point_size = 0; ///< bytes
    uint32_t table_mask = 0;
    int capacity = 0; ///< in blocks; 0 if there is nothing to draw
};

struct SolverReport {
    int substeps = 0;
    int slowed_steps = 0;
    int stalled_steps = 0;
    double step_ms = 0;
    bool lacks_timestamps = false; ///< a step on the GPU has seemed to take no time
    Profile profile;
};

/// Some of a body's particles: either here, or in a result that is on its way from the GPU.
struct ParticleSample {
    Vector<Particle> particles;
    gpu::Id result = 0;
};

/// What the host has seen of a body, besides its motion. It is kept while the body sleeps.
struct Glimpse {
    Vector<Load> loads;
    CoarseDensityGrid sketch;

    /// For one that has been given new particles. Its loads stand until they are next measured, unless it has left.
    void redraw(std::span<const Particle> particles, double cell_size, const Box<double>& bounds) {
        std::erase_if(loads, [&](const Load& load) {
            return !bounds.grown(2 * cell_size).overlaps({load.point, load.point});
        });
        sketch = {particles, cell_size};
    }
    /// A character walks and jumps by a force of its own. This gives the ground that it stands on the reaction.
    void add_reaction(const BodyState& state, const GooBody& body, size_t particles);
    void serialize(Archive& archive) { archive(loads, sketch); }
};

/// A body in a snapshot, which is the same from either back end.
inline void serialize_body(Archive& archive, GooBody& body, Vector<Particle>& particles, BodyState& state,
                           Glimpse& glimpse, bool& is_asleep) {
    archive(body, glimpse, is_asleep);
    archive.record(state);
    archive.records(particles);
    Archive::expect(!particles.empty());
}

/// Simulates every body of goo in a world. Bodies are numbered in the order added, with no holes.
class GooSolver {
public:
    virtual ~GooSolver() = default;

    /// Of `state`, only what the particles cannot tell is used.
    virtual void add(const GooBody& body, Vector<Particle> particles, const BodyState& state) = 0;
    virtual void replace(int index, const GooBody& body, Vector<Particle> particles, const BodyState& state) = 0;
    /// Removes the bodies in the gaps, and renumbers the rest.
    virtual void close_gaps(const Gaps& gaps) = 0;
    virtual void set_layers(int body, Layers layers) = 0;
    /// Changes a body's velocity now, by m/s. False if that would take a wait, or the body sleeps.
    virtual bool try_add_velocity(int /*body*/, dvec3 /*change*/) { return false; }

    /// One step of OOZE_STEP_SECONDS, from where the level is now.
    virtual void step(const StepInput& input) = 0;
    /// Brings state() and report() up to date. Changes no later step.
    virtual void sync() = 0;

    virtual int count() const = 0;
    virtual const BodyState& state(int body) const = 0;
    /// As a fixed number of steps ago, whatever sync() has done, so that what is decided by it is repeatable.
    virtual GooMotion settled_motion(int body) const = 0;
    /// As old as that.
    virtual const Glimpse& glimpse(int body) const = 0;
    /// The steps since then, which is at most latency().
    virtual int age(int body) const = 0;
    virtual int latency() const = 0;
    /// Holds the body as it is now, even while state() lags.
    virtual Box<double> sure_bounds(int body) const = 0;
    /// Whether the last step left it out.
    virtual bool is_asleep(int body) const = 0;
    virtual Vector<Particle> read_particles(int body) = 0;
    /// Every `stride`th, from `first` on. It does not wait.
    virtual ParticleSample sample(int body, int first, int stride, int count) = 0;
    virtual const SolverReport& report() const = 0;
    /// Changes no later step.
    virtual FillView fill(const Level& level) = 0;
    /// Bytes of particles and grid.
    virtual size_t memory() const = 0;
    /// Loading expects no bodies. Saving changes no later step.
    virtual void serialize(Archive& archive) = 0;
};

/// `queue` may be null, and is needed only by fill().
std::unique_ptr<GooSolver> make_cpu_solver(Threads& threads, gpu::Queue* queue);
std::unique_ptr<GooSolver> make_gpu_solver(gpu::Queue& queue);

const char* simd_target_name();

} // namespace ooze
