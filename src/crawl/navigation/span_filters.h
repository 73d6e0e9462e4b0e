// What Ooze changes in Recast's heightfields, beyond Recast's own filters. Heights are in layers.
#pragma once

#include <Recast.h>

#include "level/level.h"

namespace ooze::crawl {

inline constexpr int kWidestNose = 8; ///< cells

/// Makes the bevelled or slanting edge of a step walkable. It is too steep to stand on, and Recast forgives that for
/// one cell only.
void allow_noses(rcHeightfield& field, int climb);

/// Recast joins a cell to only one layer of the next. So what can be stepped onto is never crawled under.
void close_what_is_under_steps(rcHeightfield& field, int climb);

/// Closes the ground within a box or a sphere, or behind a plane. Returns the number of cells that it looked at.
int close_inside(rcCompactHeightfield& field, const Collider& solid);

} // namespace ooze::crawl
