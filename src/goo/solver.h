#pragma once

#include <memory>

#include "core/archive.h"
#include "core/containers.h"
#include "core/parallel.h"
#include "core/profile.h"
#include "goo/coarse_density_grid.h"
#include "goo/edits.h"
#include "goo/plan.h"
#include "gpu/queue.h"

namespace ooze {

/// The GPU buffers from which every body is drawn. See find_block.glsl and goo_types.glsl.
struct FillView {
    gpu::Id table = 0; ///< GridCounts, then the slots
    gpu::Id keys = 0;
    gpu::Id nodes = 0;  ///< two half floats per node: the fill, and the colliders' solid fraction
    gpu::Id flows = 0;  ///< four half floats per node: the velocity in cells per step, and padding
    gpu::Id states = 0; ///< a BodyState for each body
    gpu::Id points = 0; ///< the particles; each has Particle's fields at least up to `bin`
    int point_size = 0; ///< bytes per entry of `points`
    int first_dye = 0;  ///< in `points`, the four words that end in particle 0's dye; the stride is `point_size`
    uint32_t table_mask = 0;
    int capacity = 0;         ///< in blocks; 0 if there is nothing to draw
    Vector<int> first_points; ///< the index in `points` of each body's first particle
};

struct SolverReport {
    int substeps = 0;
    int slowed_steps = 0;
    int stalled_steps = 0;
    double step_ms = 0;
    bool lacks_timestamps = false; ///< the GPU reported zero time for a step
    Profile profile;
};

/// Some of a body's particles: either in `particles`, or in a pending GPU `result`.
struct ParticleSample {
    Vector<Particle> particles;
    gpu::Id result = 0;
};

/// What the host knew of a body when its particles were as they are shown.
struct ParticleStamp {
    uint64_t revision = 0;   ///< differs for any other particles of the body; never 0 for true ones
    vec3 base_absorption{0}; ///< see dye.glsl
    float dye_contrast = 0;
};

struct ShownParticles {
    std::span<const Particle> particles; ///< valid until the solver's next call
    ParticleStamp stamp;
};

/// The loads and the density grid that the host has read back for a body. Both are kept while the body sleeps.
struct GooReadback {
    Vector<ContactLoad> loads;
    CoarseDensityGrid density_grid;

    /// Rebuilds the grid for a body with new particles. Loads within `bounds` stay until they are next measured.
    void redraw(std::span<const Particle> particles, double cell_size, const Box<double>& bounds) {
        std::erase_if(loads, [&](const ContactLoad& load) {
            return !bounds.grown(2 * cell_size).overlaps({load.point, load.point});
        });
        density_grid = {particles, cell_size};
    }
    /// A character walks and jumps by an internal force. This adds the reaction to the loads on the ground under the
    /// character.
    void add_reaction(const BodyState& state, const GooBody& body, size_t particles);
};

/// Simulates every body of goo in a world. Bodies are numbered in the order added, with no holes.
class GooSolver {
public:
    virtual ~GooSolver() = default;

    /// None of these nine waits for the GPU.
    virtual void add(EditedBody added) = 0;
    /// Gives a body new particles, each a copy of one in `sources`, of which the first is the body itself.
    virtual void remake(EditedBody edited, std::span<const EditSource> sources, const Level& level) = 0;
    /// The second half is added as a new body. The halves are cut from estimate_particles().
    virtual void split(int body, Split split, const Level& level) = 0;
    virtual void relocate(int body, const Relocation& relocation) = 0;
    /// Moves the particles that these colliders hide from `center` to its side of them. `center` is in metres.
    virtual void bring_into_sight(int body, dvec3 center, std::span<const int> colliders, const Level& level) = 0;
    /// Starts a body anew. It had no particles, or gets none.
    virtual void refill(int body, EditedBody edited) = 0;
    /// Appends particles to a body that has some. recent_particles() lacks them until it is as new.
    virtual void append(int body, std::span<const Particle> particles) = 0;
    /// Keeps only these of a body's particles, of which there is at least one, in rising order.
    virtual void keep(int body, std::span<const int> kept, const Level& level) = 0;
    virtual void recolor(int body, const Recoloring& change) = 0;
    /// The cell size must stay the same.
    virtual void set_body(int index, const GooBody& body) = 0;
    /// Removes the bodies in the gaps, and renumbers the rest.
    virtual void close_gaps(const Gaps& gaps) = 0;
    /// Adds `change` (m/s) to a body's velocity now. Returns false if that would wait for the GPU, or if the body
    /// sleeps.
    virtual bool try_add_velocity(int /*body*/, dvec3 /*change*/) { return false; }

    /// Advances by OOZE_STEP_SECONDS, from the level's current state.
    virtual void step(const StepInput& input) = 0;
    /// Brings state() and report() up to date. Changes no later step.
    virtual void sync() = 0;
    /// How many of `wanted` steps to take now. That is fewer if the runner asks not to be waited for.
    virtual int steps_to_take(int wanted) { return wanted; }

    virtual int count() const = 0;
    virtual int particles_in(int body) const = 0;
    virtual const BodyState& state(int body) const = 0;
    /// The motion a fixed number of steps ago, regardless of sync(), so that decisions based on it are repeatable.
    virtual GooMotion settled_motion(int body) const = 0;
    /// From the same step as settled_motion().
    virtual const GooReadback& readback(int body) const = 0;
    /// The age of settled_motion() in steps, which is at most latency().
    virtual int age(int body) const = 0;
    virtual int latency() const = 0;
    /// The age of state() in steps.
    virtual int unseen_steps(int /*body*/) const { return 0; }
    /// A box that contains the body now, even while state() lags.
    virtual Box<double> sure_bounds(int body) const = 0;
    /// The estimated displacement of a body since settled_motion(), in metres.
    dvec3 drift_of(int body) const { return settled_motion(body).velocity * (age(body) * OOZE_STEP_SECONDS); }
    /// Like sure_bounds(), but wider, and the same whether or not sync() was called.
    Box<double> settled_bounds(int body) const {
        const GooMotion motion = settled_motion(body);
        const double seconds = latency() * OOZE_STEP_SECONDS;
        return motion.bounds.grown(2 * (motion.top_speed + 9.81 * seconds) * seconds);
    }
    /// Whether the last step skipped the body.
    virtual bool is_asleep(int body) const = 0;
    /// Waits for the GPU.
    virtual Vector<Particle> read_particles(int body) = 0;
    /// The particles of latency() steps ago. Empty unless they were also asked for then, with no remake(), split(),
    /// keep() or recolor() since. Call it just before step(), since it may wait for what that step waits for.
    virtual std::optional<Vector<Particle>> recent_particles(int body) = 0;
    /// The particles that go with state(), for a mesh, or nothing if those of revision `known` still do. `now` stamps
    /// the body's present particles. Waits for the GPU only after sync(), and changes no later step.
    virtual std::optional<ShownParticles> show_particles(int body, const ParticleStamp& now,
                                                         std::optional<uint64_t> known) = 0;
    /// As many particles as the body has, which fill its present shape and share its velocity, if they are not exact.
    virtual Vector<Particle> estimate_particles(int body) const = 0;
    /// Requests every `stride`th particle from `first` on, without waiting for the GPU.
    virtual ParticleSample sample(int body, int first, int stride, int count) = 0;
    virtual const SolverReport& report() const = 0;
    /// The buffers for drawing. Changes no later step.
    virtual FillView fill(const Level& level) = 0;
    /// Bytes of particles and grid.
    virtual size_t memory() const = 0;
    /// Loading expects an empty solver. Saving changes no later step.
    virtual void serialize(Archive& archive) = 0;
};

/// `queue` may be null, and is needed only by fill().
std::unique_ptr<GooSolver> make_cpu_solver(Threads& threads, gpu::Queue* queue);
std::unique_ptr<GooSolver> make_gpu_solver(gpu::Queue& queue);

const char* simd_target_name();

} // namespace ooze
