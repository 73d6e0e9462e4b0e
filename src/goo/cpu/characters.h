// What comes before and after a step's substeps: steering, the body frame and the sockets.
#pragma once

#include "goo/character/character.h"
#include "goo/cpu/grid.h"

namespace ooze::cpu {

/// Completes `params`.
void steer(BodyState& state, const Intent& intent, BodyParams& params);

struct SteppedBody {
    Member member;
    const BodyParams& params;
    const CharacterInput& direction;
    BodyState& state;
};

/// `grid` holds the body's last substep.
void observe(const SteppedBody& body, Grid& grid, Threads& threads);

} // namespace ooze::cpu
