#pragma once

#include "core/body_name.h"
#include "core/math.h"

namespace ooze {

/// The impulse that one body of slime applied to one collider in a step, over their contact patch. SI units.
struct ContactLoad {
    OozeBody on;
    dvec3 impulse;
    dvec3 angular_impulse; ///< about the patch's centre
    dvec3 point;           ///< the patch's centre, in world space
    dvec3 arm;             ///< the patch's centre, relative to the collider's position in that step
    dvec3 normal;          ///< mean normal toward the slime; shorter than 1 where the patch is curved
    double area;
    double spread; ///< root mean square distance of the patch from its centre

    void serialize(auto& archive) {
        archive("collider", on);
        archive("impulse", impulse);
        archive("angular_impulse", angular_impulse);
        archive("point", point);
        archive("arm", arm);
        archive("normal", normal);
        archive("area", area);
        archive("spread", spread);
    }
};

} // namespace ooze
