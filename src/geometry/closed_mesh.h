#pragma once

#include <optional>
#include <span>

#include "core/containers.h"
#include "core/math.h"

namespace ooze {

/// A point on a surface, with its distance in metres from the query point.
struct SurfaceHit {
    dvec3 point;
    vec3 normal;
    double distance;
};

/// A small closed mesh, wound either way, whose triangles are searched one by one.
struct ClosedMesh {
    dvec3 origin;
    Vector<vec3> points;
    Vector<ivec3> faces;

    /// Where a ray first enters the mesh; nothing if the ray starts inside. `direction` is a unit vector.
    std::optional<SurfaceHit> cast(dvec3 from, dvec3 direction, double reach) const;
    /// The nearest point on the surface. The distance is negative inside.
    std::optional<SurfaceHit> nearest(dvec3 point) const;
    bool holds(dvec3 point) const;
};

/// 1 inside and 0 outside (Van Oosterom and Strackee 1983). corner(i) is vertex i relative to the query point.
template <class Corner>
float winding_number(std::span<const ivec3> faces, const Corner& corner) {
    float sum = 0;
    for (const ivec3& face : faces) {
        const vec3 a = corner(face.x), b = corner(face.y), c = corner(face.z);
        const float la = length(a), lb = length(b), lc = length(c);
        sum += std::atan2(dot(a, cross(b, c)), la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb);
    }
    return sum / float(2 * kPi);
}

} // namespace ooze
