// Decides how a step is cut into substeps, and converts each body to grid units.
#pragma once

#include <span>
#include <vector>

#include "goo/body.h"
#include "level/level.h"

namespace ooze {

struct StepSettings {
    dvec3 gravity;
    int min_substeps;
    int max_substeps;
};

struct StepPlan {
    std::vector<BodyParams> bodies;
    std::vector<PlacedCollider> colliders;
    int islands = 0;
    bool slowed = false; ///< some body wanted more than max_substeps
};

/// The substeps that a body needs, at rest, for its sound waves and for its capillary waves.
double substeps_for_sound(const GooBody& body);
double substeps_for_tension(const GooBody& body);

/// `motions` were seen `age` steps before this one starts.
StepPlan plan_step(std::span<const GooBody> bodies, std::span<const GooMotion> motions, int age, const Level& level,
                   const StepSettings& settings);

} // namespace ooze
