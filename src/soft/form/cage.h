#pragma once

#include "soft/form/hull.h"

namespace ooze::soft {

/// A coarser surface, with at most `max_points` points, that has the same extent in every direction.
Patch cage_for(const Patch& detailed, int max_points);

} // namespace ooze::soft
