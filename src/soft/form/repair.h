// Repairs arbitrary triangles into a closed surface that faces out.
#pragma once

#include "soft/form/hull.h"

namespace ooze::soft {

/// Merges points that are within `tolerance` of each other, and then calls tidy().
TriangleMesh weld_points(const TriangleMesh& patch, float tolerance);

/// Drops repeated faces, faces with a corner twice, and unused points. Turns each part's faces outward.
void tidy(TriangleMesh& patch);

/// Fills each hole with triangles between the points of its rim.
void cap_holes(TriangleMesh& patch);

} // namespace ooze::soft
