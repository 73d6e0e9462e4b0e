#pragma once

#include <ooze/ooze.h>

#include <functional>

#include "core/math.h"
#include "geometry/mesh.h"

namespace ooze {

/// A solid at no particular scale.
struct ImplicitShape {
    /// Negative inside, and growing outward near the surface.
    std::function<float(vec3)> field;
    Box<float> bounds;
    double volume = 0;        ///< 0 until measured and cached
    bool is_distance = false; ///< `field` is the signed distance to the surface
};

/// `shape` must not be OOZE_SHAPE_MESH.
ImplicitShape built_in_shape(OozeShape shape);

/// The solid that a mesh encloses. The mesh may be open, inside out, or made of overlapping parts.
ImplicitShape mesh_shape(const TriangleSoup& soup);

/// Estimates the volume by sampling a lattice. Throws if the shape encloses almost nothing.
double measure_volume(const ImplicitShape& shape);

} // namespace ooze
