#pragma once

#include "core/math.h"

namespace ooze::soft {

/// Metres from its body's origin.
struct alignas(32) Point {
    vec3 position;
    float mobility; ///< one over its mass; 0 if it is pinned, or part of the level
    vec3 last;      ///< a substep ago
    float unused = 0;
};

} // namespace ooze::soft
