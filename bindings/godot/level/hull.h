#pragma once

#include <span>
#include <vector>

#include "bind/types.h"

namespace godot {

/// The triangle corners of the points' convex hull, counter-clockwise from outside. Coplanar points give both sides of
/// a polygon, and collinear points give nothing. Godot does not expose its own hulls.
std::vector<vec3> convex_hull(std::span<const vec3> points);

} // namespace godot
