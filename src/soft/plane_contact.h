#pragma once

#include <span>

#include "soft/mass_point.h"

namespace ooze::soft {

/// A flat piece of the level that is wider than the body, so that only the body's points can touch it.
struct PlaneContact {
    vec3 normal;
    float height; ///< along `normal`, from the body's origin
    vec3 slide;   ///< the plane's motion in a substep
    float friction;
    float allowed_depth;
    int first, end; ///< range in a list of the points near the plane
    /// Sums over all touches: the displacements, their moments, and the positions with their count in w.
    vec3 total_push{0}, total_moment{0};
    vec4 touches{0};

    bool is_touched() const { return touches.w > 0; }
};

/// Advances the plane by a substep, and pushes the `near` points out of it.
void solve(PlaneContact& wall, std::span<MassPoint* const> near, float depenetration);

} // namespace ooze::soft
