#pragma once

#include "goo/regroup.h"

namespace ooze {

/// Particles leave a solid one by one, each by its nearest face, and never cross a triangle. That would tear a body
/// placed deep in a wall, so this function moves the whole body to the nearest free position. Ties go to the side that
/// the centre is on, and then `up`. Returns false, and moves nothing, if the body is buried with no free position near.
bool move_out_of_walls(ParticleSet& particle_set, const Level& level, Layers layers, dvec3 up);

} // namespace ooze
