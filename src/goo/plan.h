// Decides which bodies sleep and how the others' step is cut into substeps, and converts each to grid units.
#pragma once

#include <span>
#include <vector>

#include "goo/character/orders.h"
#include "level/level.h"

namespace ooze {

struct StepSettings {
    int min_substeps;
    int max_substeps;
    bool sleep;
};

struct StepInput {
    const Level& level;
    const StepSettings& settings;
    std::span<const Orders> orders;         ///< for each body
    std::span<const float> mold_values;     ///< see Molds
    std::span<const Box<double>> disturbed; ///< where something has just come or gone, so that nothing may sleep
    bool profiling;
};

struct StepPlan {
    std::vector<BodyParams> bodies;
    std::vector<PlacedCollider> colliders;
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

/// `motions` were seen `age` steps before this one starts.
StepPlan plan_step(std::span<const GooBody> bodies, std::span<const GooMotion> motions, int age,
                   const StepInput& input);

/// For a single scatter of every body where it is, which moves nothing.
StepPlan plan_survey(std::span<const GooBody> bodies, const Level& level);

} // namespace ooze
