// Heightfield filters that Ooze applies in addition to Recast's own. Heights are in layers.
#pragma once

#include <Recast.h>

#include "level/level.h"

namespace ooze::crawl {

inline constexpr int kMaxNosingCells = 8; ///< cells

/// Makes the nosing (the bevelled or slanted edge) of a step walkable. A nosing is too steep to stand on, and Recast
/// allows steep ground for one cell only.
void make_nosings_walkable(rcHeightfield& field, int climb);

/// Makes ground unwalkable under any surface low enough to step onto, because Recast joins a cell to only one span of
/// the next cell.
void close_spans_under_steps(rcHeightfield& field, int climb);

/// Makes the ground inside a box or a sphere, or behind a plane, unwalkable. Returns the number of cells examined.
int close_inside(rcCompactHeightfield& field, const Collider& solid);

} // namespace ooze::crawl
