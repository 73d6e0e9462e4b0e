#pragma once

#include "goo/character/character.h"

namespace ooze {

/// A solver's input for one body and one step. SI units, except for `direction`.
struct Orders {
    Direction direction;
    dvec3 gravity;
    double surge;     ///< speed that the body may gain before the host sees the change
    double min_speed; ///< lowest speed to plan for, however slowly the body last moved
    double reach;     ///< distance from the centre to the mold's furthest point; 0 for plain goo
    bool is_busy;     ///< a command is under way, so the body must not sleep
};

/// Commands for goo that only falls under gravity.
inline Orders plain_orders(const GooBody& body, dvec3 gravity) {
    Orders orders{};
    orders.gravity = gravity;
    orders.direction.intent.gravity = gravity / body.cell_size;
    orders.direction.intent.radius = float(body.radius / body.cell_size);
    orders.direction.intent.weight = float(max(length(gravity), kEarthGravity) / body.cell_size);
    return orders;
}

} // namespace ooze
