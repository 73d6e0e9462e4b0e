#pragma once

#include "goo/character/character.h"

namespace ooze {

/// A solver's input for one body and one step. SI units, except for `direction`.
struct GooCommands {
    CharacterInput direction;
    dvec3 gravity;
    double surge;     ///< speed that the body may gain before the host sees the change
    double min_speed; ///< lowest speed to plan for, however slowly the body last moved
    double reach;     ///< distance from the centre to the mold's furthest point; 0 for plain goo
    bool is_busy;     ///< a command is under way, so the body must not sleep
};

/// Commands for goo that only falls under gravity.
inline GooCommands passive_commands(const GooBody& body, dvec3 gravity) {
    GooCommands goo_commands{};
    goo_commands.gravity = gravity;
    goo_commands.direction.intent.gravity = gravity / body.cell_size;
    goo_commands.direction.intent.radius = float(body.radius / body.cell_size);
    goo_commands.direction.intent.weight = float(max(length(gravity), kEarthGravity) / body.cell_size);
    return goo_commands;
}

} // namespace ooze
