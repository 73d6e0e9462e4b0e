// Decides which bodies sleep and how the others' step is cut into substeps, and converts each to grid units.
#pragma once

#include <optional>
#include <span>

#include "core/containers.h"
#include "core/scratch.h"
#include "goo/character/orders.h"
#include "level/level.h"
#include "level/load.h"

namespace ooze {

struct StepSettings {
    int min_substeps;
    int max_substeps;
    bool sleep;
};

struct StepInput {
    const Level& level;
    const StepSettings& settings;
    std::span<const Orders> orders;     ///< for each body
    std::span<const float> mold_values; ///< see Molds
    const BoxTree* disturbed;           ///< where something has just come or gone, so that nothing may sleep
    bool profiling;
    uint64_t mold_revision = 0; ///< changes whenever `mold_values` does
    std::pmr::memory_resource* scratch = std::pmr::new_delete_resource();
};

/// A collider that a body may touch in a step, and all that it takes to make their sums into a Load.
struct Watch {
    int collider; ///< from the body's first
    OozeBody name;
    dvec3 position; ///< of the collider, half way through the step
    dvec3 anchor;   ///< the body's, in metres
    double cell_size;
    double momentum_unit; ///< N s in a particle's mass at a cell a substep

    /// None if they did not touch. See load_of().
    std::optional<Load> load(const mat4& sums) const;
    void serialize(auto& archive) { archive(collider, name, position, anchor, cell_size, momentum_unit); }
};

struct StepPlan {
    Vector<BodyParams> bodies;
    Vector<PlacedCollider> colliders;
    Vector<Watch> watches;
    BoxTree reaches;                    ///< of the bodies, kept so that the next plan finds its islands quickly
    int islands = 0;                    ///< that are awake
    int first_awake = 0, end_awake = 0; ///< every body outside this range sleeps
    int substeps = 0;                   ///< the most that any of them takes
    bool slowed = false;                ///< some body wanted more than max_substeps
    bool mixes_cell_sizes = false;      ///< within an island
};

inline bool is_awake(const BodyParams& body) { return body.island >= 0; }

/// The substeps that a body needs, at rest, for its sound waves and for its capillary waves.
double substeps_for_sound(const GooBody& body);
double substeps_for_tension(const GooBody& body);

/// `motions` were seen `age` steps before this one starts. The memory of `spent` is used again.
StepPlan plan_step(std::span<const GooBody> bodies, std::span<const GooMotion> motions, int age, const StepInput& input,
                   StepPlan spent = {});

/// For a single scatter of every body where it is, which moves nothing.
StepPlan plan_survey(std::span<const GooBody> bodies, std::span<const GooMotion> motions, int age, const Level& level);

} // namespace ooze
