#pragma once

#include "soft/form/hull.h"

namespace ooze::soft {

/// A coarser surface, with at most so many points, that reaches as far in every direction.
Patch cage_for(const Patch& detailed, int max_points);

} // namespace ooze::soft
