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
    float reach;     ///< the solid's greatest distance from the origin
    dvec3 origin{0}; ///< in the shape's own coordinates
    double unit = 1; ///< the shape's own length of one radius

    vec3 from_shape(dvec3 point) const { return (point - origin) / unit; }
};

/// Throws if the shape encloses nothing.
DistanceGrid bake_distances(const ImplicitShape& shape);

} // namespace ooze
