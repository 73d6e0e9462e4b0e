#pragma once

#include "core/containers.h"
#include "core/math.h"

namespace ooze {

/// SI units.
struct SurfaceVertex {
    vec3 position;   ///< from SurfaceMesh::origin
    float thickness; ///< of the goo behind the vertex, against its normal
    vec3 normal;
    vec3 velocity;
    vec3 dye; ///< see dye.glsl
};

/// Closed parts, whose triangles are counter-clockwise from outside.
struct SurfaceMesh {
    dvec3 origin{0};
    Vector<SurfaceVertex> vertices;
    Vector<uint32_t> indices;

    /// The enclosed volume, in m^3.
    double volume() const;
};

/// Splits each triangle into four, whose new corners lie on the curves that the normals imply.
void subdivide(const SurfaceMesh& mesh, SurfaceMesh& finer);

/// Keeps two fifths of the triangles, or as many more as hold the surface within `tolerance` metres.
void simplify(const SurfaceMesh& mesh, double tolerance, SurfaceMesh& coarser);

} // namespace ooze
