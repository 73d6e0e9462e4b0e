#pragma once

#include <span>
#include <vector>

#include "bind/types.h"

namespace godot {

/// The corners of the triangles around some points, counter-clockwise from outside. Flat points give both sides of a
/// polygon, and points on a line give nothing. Godot keeps its own hulls to itself.
std::vector<vec3> convex_hull(std::span<const vec3> points);

} // namespace godot
