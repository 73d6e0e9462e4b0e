// Speculative contacts between goo and bodies that it can move. Within a step, goo meets such a body as if that were
// immovable. A fast one would sweep up more than its own mass at full speed, which gives the goo momentum and energy
// that the body never had. So the excess speed is first taken out by an inelastic impulse between the two.
#pragma once

#include "level/level.h"
#include "world/bodies/goos.h"

namespace ooze {

/// A rigid or a soft body that is near goo.
struct Impactor {
    int collider; ///< its number in Level::met_by_goo()
    double mass;
    dvec3 velocity;
};

/// The impulse on the body that limits the goo that it sweeps up in the next `seconds`. The goo is owed the opposite.
/// It is zero at ordinary speeds, and for a body that misses or is much heavier than what is in its way.
dvec3 impact_impulse(const Goos& goos, int goo, const Level& level, const Impactor& body, double seconds);

} // namespace ooze
