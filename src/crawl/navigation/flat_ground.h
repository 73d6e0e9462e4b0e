#pragma once

#include <optional>

#include "crawl/nav_agent.h"
#include "level/level_column.h"

namespace ooze::crawl {

/// Returns the heights of the walkable floors in a square of `side` cells from `low`, if the square holds only
/// horizontal surfaces that each cover all of it. Most tiles of a large level are like this, and need no heightfield.
std::optional<Vector<float>> find_flat_floors(const LevelColumn& survey, const NavAgent& agent, vec3 low, int side);

} // namespace ooze::crawl
