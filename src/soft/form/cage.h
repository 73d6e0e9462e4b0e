#pragma once

#include "soft/form/hull.h"

namespace ooze::soft {

/// A coarser surface, with at most `max_points` points, that has the same extent in every direction.
TriangleMesh cage_for(const TriangleMesh& detailed, int max_points);

} // namespace ooze::soft
