#pragma once

#include "core/containers.h"
#include "geometry/shapes.h"

namespace ooze {

/// Signed distances to a shape that has been scaled to the volume of the unit ball, with its centroid at the origin.
struct DistanceGrid {
    vec3 low; ///< position of the first grid point
    float spacing;
    ivec3 size;
    Vector<float> values; ///< x varies fastest
    Box<float> solid;
    float reach; ///< the solid's greatest distance from the origin
};

/// Throws if the shape encloses nothing.
DistanceGrid bake_distances(const ImplicitShape& shape);

} // namespace ooze
