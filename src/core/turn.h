#pragma once

#include <glm/gtc/quaternion.hpp>

#include "core/error.h"

namespace ooze {

/// From the C API's x, y, z and w. Throws unless it can be made into a unit quaternion.
inline glm::dquat turn_of(const float orientation[4]) {
    const glm::dquat turn(orientation[3], orientation[0], orientation[1], orientation[2]);
    if (length(turn) > 1e-3 && length(turn) < 1e3) return normalize(turn);
    throw Error(OOZE_BAD_ARGUMENT, "orientation must be a unit quaternion", "orientation");
}

} // namespace ooze
