#pragma once

#include "core/math.h"

namespace ooze::soft {

/// A soft body's mass point. Positions are in metres from the body's origin.
struct alignas(32) MassPoint {
    vec3 position;
    float inverse_mass; ///< inverse mass; 0 for a point that is pinned or part of the level
    vec3 last;          ///< position one substep ago
    float unused = 0;
};

void serialize_struct(auto& archive, MassPoint& point) {
    archive("position", point.position);
    archive("inverse_mass", point.inverse_mass);
    archive("previous_position", point.last);
}

} // namespace ooze::soft
