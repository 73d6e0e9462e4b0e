#pragma once

#include "core/body_name.h"
#include "core/math.h"

namespace ooze {

/// What one body of slime did to one collider in a step, over the patch where the two touched. SI units.
struct Load {
    OozeBody on;
    dvec3 impulse;
    dvec3 twist;  ///< the angular impulse about the patch's middle
    dvec3 point;  ///< that middle
    dvec3 arm;    ///< the same, from where the collider then was
    dvec3 normal; ///< toward the slime. It is a mean, and so shorter where the patch is curved.
    double area;
    double spread; ///< the root mean square distance of the patch from its middle

    void serialize(auto& archive) { archive(on, impulse, twist, point, arm, normal, area, spread); }
};

} // namespace ooze
