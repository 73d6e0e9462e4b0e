#pragma once

#include <optional>

#include "crawl/navigation/walker.h"
#include "level/survey.h"

namespace ooze::crawl {

/// If a square of `side` cells from `low` holds nothing but level surfaces that each cover all of it, gives the heights
/// of those that the walker can stand on. Most tiles of a large level are so, and they then need no heightfield.
std::optional<Vector<float>> find_flat_floors(const Survey& survey, const Walker& walker, vec3 low, int side);

} // namespace ooze::crawl
