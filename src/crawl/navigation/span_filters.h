// Heightfield filters that Ooze applies in addition to Recast's own. A span is a solid run of voxels in one
// column of the heightfield. Heights are in voxels of rcHeightfield::ch metres, and `climb` is the highest step.
#pragma once

#include <Recast.h>

#include "level/level.h"

namespace ooze::crawl {

inline constexpr int kMaxNosingCells = 8; ///< the widest nosing that is recognized

/// Makes the nosing (the bevelled or slanted edge) of a step walkable. A nosing is too steep to stand on, and Recast's
/// own filter lets an agent cross a steep strip only if the strip is one cell wide.
void make_nosings_walkable(rcHeightfield& field, int climb);

/// Makes ground unwalkable under any surface low enough to step onto, because Recast joins a cell to only one span of
/// the next cell.
void mark_under_steps_unwalkable(rcHeightfield& field, int climb);

/// Makes the ground inside a box or a sphere, or behind a plane, unwalkable. Returns the number of cells examined.
int mark_inside_unwalkable(rcCompactHeightfield& field, const Collider& collider);

} // namespace ooze::crawl
