// What follows a step once the body's frame is known. GPU twins: ride.comp and sockets.comp.
#pragma once

#include "goo/character/character.h"
#include "goo/cpu/grid.h"

namespace ooze::cpu {

/// `grid` holds the body's last substep.
void place_sockets(const Member& member, const BodyParams& params, const Direction& direction, Grid& grid,
                   BodyState& state);

void bring_strays_home(std::span<Particle> particles, const BodyParams& params, const Character& character);

} // namespace ooze::cpu
