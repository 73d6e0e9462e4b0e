#pragma once

#include "goo/character/character.h"

namespace ooze {

/// See Grip. SI units.
struct GooGrip {
    dvec3 center, velocity;
    double radius;
    bool moves;
};

/// A solver's input for one body and one step. SI units, except for `direction`.
struct GooCommands {
    CharacterInput direction;
    dvec3 gravity;
    double surge;        ///< speed that the body may gain before the host sees the change
    double min_speed;    ///< lowest speed to plan for, however slowly the body last moved
    double reach;        ///< distance from the centre to the mold's furthest point; 0 for plain goo
    bool is_busy;        ///< a command is under way, so the body must not sleep
    bool is_stopped;     ///< the body is paused or has no particles, and always sleeps
    bool makes_no_spray; ///< see is_stray()
    dvec3 plane_point;
    double plane_thickness; ///< between two frictionless walls on either side of Intent's plane; 0 for no walls
    int grip_count;
    std::array<GooGrip, kGrips> grips;

    /// Grips beyond the limit are left out.
    void add_grip(const GooGrip& grip) {
        if (grip_count < kGrips) grips[grip_count++] = grip;
        min_speed = max(min_speed, 1.2 * max_of(abs(grip.velocity)));
        is_busy = true;
    }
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
