#pragma once

#include <glm/gtc/quaternion.hpp>

#include "core/error.h"

namespace ooze {

/// Normalizes the C API's (x, y, z, w). Throws if its length is too far from 1.
inline glm::dquat quaternion_from(const float orientation[4]) {
    const glm::dquat rotation(orientation[3], orientation[0], orientation[1], orientation[2]);
    if (length(rotation) > 1e-3 && length(rotation) < 1e3) return normalize(rotation);
    throw Error(OOZE_BAD_ARGUMENT, "orientation must be a unit quaternion, such as (0, 0, 0, 1)", "orientation");
}

} // namespace ooze
