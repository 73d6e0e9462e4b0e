#pragma once

#include <ooze/ooze.h>

#include <functional>

#include "core/math.h"
#include "geometry/mesh.h"

namespace ooze {

/// A solid at no particular scale.
struct Shape {
    /// Negative inside, and growing outward near the surface.
    std::function<float(vec3)> field;
    Box<float> bounds;
    double volume = 0; ///< once it has been measured and kept
};

/// Any but OOZE_SHAPE_MESH.
Shape built_in_shape(OozeShape shape);

/// What a mesh encloses. It may be open, inside out, or made of overlapping parts.
Shape mesh_shape(const TriangleSoup& soup);

/// Counted on a lattice. Throws if the shape has no inside to speak of.
double measure_volume(const Shape& shape);

} // namespace ooze
