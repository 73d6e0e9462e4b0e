#pragma once

#include "core/containers.h"
#include "geometry/shapes.h"

namespace ooze {

/// Signed distances to a shape that has been scaled to the volume of the unit ball, with its centroid at the origin.
struct DistanceGrid {
    vec3 low; ///< the first point
    float spacing;
    ivec3 size;
    Vector<float> values; ///< x fastest
    Box<float> solid;
    float reach; ///< of the solid, from the origin
};

/// Throws if the shape encloses nothing.
DistanceGrid bake_distances(const Shape& shape);

} // namespace ooze
