// What comes before and after a step's transfers: steering, the body frame and the sockets.
#pragma once

#include "goo/character/character.h"
#include "goo/cpu/grid.h"

namespace ooze::cpu {

/// Completes `params`.
void steer(BodyState& state, const Intent& intent, BodyParams& params);

/// `grid` holds the particles at the end of the step, and `motion_sums` is over all of them.
void observe(Grid& grid, const BodyParams& params, const CharacterInput& direction, const MotionSums& motion_sums,
             const mat4& ground_sums, BodyState& state);

} // namespace ooze::cpu
