#pragma once

#include "goo/regroup.h"

namespace ooze {

/// Particles leave a solid one by one, each by its nearest face, and never cross a triangle. That would tear a body
/// that is put well into a wall, so it is moved whole to the nearest free place, with a tie going to its centre's side,
/// and then `up`. Returns false, and leaves it, if it is buried with no such place near.
bool move_out_of_walls(Cloud& cloud, const Level& level, Layers layers, dvec3 up);

} // namespace ooze
