#pragma once

#include "goo/character/character.h"

namespace ooze {

/// What a solver is told about a body for one step, beyond what the body is made of. SI units, but for `direction`.
struct Orders {
    Direction direction;
    dvec3 gravity;
    double surge;       ///< speed that it may gain before the host sees it
    double least_speed; ///< to plan for, however slow it was last seen to be
    double reach;       ///< of its mold, from its centre; 0 for plain goo
    bool is_busy;       ///< and so must not sleep
};

/// For goo that only falls.
inline Orders plain_orders(const GooBody& body, dvec3 gravity) {
    Orders orders{};
    orders.gravity = gravity;
    orders.direction.intent.gravity = gravity / body.cell_size;
    orders.direction.intent.radius = float(body.radius / body.cell_size);
    orders.direction.intent.weight = float(max(length(gravity), kEarthGravity) / body.cell_size);
    return orders;
}

} // namespace ooze
