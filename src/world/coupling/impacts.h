// Speculative contacts between goo and movable bodies. Within a step, goo treats every body as immovable. A fast body
// would sweep up more than its own mass at full speed, giving the goo momentum and energy that the body never had. So
// an inelastic impulse between the two first removes the excess speed.
#pragma once

#include "level/level.h"
#include "world/bodies/goo_bodies.h"

namespace ooze {

/// A rigid or a soft body that is near goo.
struct Impactor {
    int collider; ///< the body's index in Level::all_with_proxies()
    double mass;
    dvec3 velocity;
};

/// The impulse on the body that limits the goo swept up in the next `seconds`. The caller applies the opposite to the
/// goo. The impulse is zero at ordinary speeds, and for a body that misses or is much heavier than the goo in its way.
dvec3 impact_impulse(const GooBodies& goos, int goo, const Level& level, const Impactor& body, double seconds);

} // namespace ooze
