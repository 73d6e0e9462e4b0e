#pragma once

#include "geometry/models.h"

namespace ooze::soft {

/// These functions add a model that is centred on its origin, and return its number.

/// The box's longest side is cut into `divisions`, and the others as finely. `rounding` is a fraction of its shortest.
int add_box(vec3 size, int divisions, float rounding, Models& models);
/// A ball of radius 1, from an icosahedron whose edges are cut into `divisions`: 4 gives 162 points.
int add_ball(int divisions, Models& models);

} // namespace ooze::soft
