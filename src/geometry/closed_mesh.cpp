#include "geometry/closed_mesh.h"

namespace ooze {
namespace {

double squared_length(dvec3 v) { return dot(v, v); }

bool is_over(dvec3 a, dvec3 b, dvec3 c, dvec3 normal, dvec3 point) {
    const double slack = -1e-9 * dot(normal, normal);
    return dot(cross(b - a, point - a), normal) >= slack && dot(cross(c - b, point - b), normal) >= slack &&
           dot(cross(a - c, point - c), normal) >= slack;
}

dvec3 nearest_on_edge(dvec3 from, dvec3 to, dvec3 point) {
    return mix(from, to, clamp(dot(point - from, to - from) / dot(to - from, to - from), 0.0, 1.0));
}

} // namespace

bool ClosedMesh::holds(dvec3 point) const {
    const vec3 local = point - origin;
    Box<float> bounds;
    for (const vec3& corner : points) bounds.include(corner);
    return bounds.overlaps({local, local}) &&
           abs(winding_number(faces, [&](int i) { return points[i] - local; })) > 0.5f;
}

std::optional<SurfaceHit> ClosedMesh::cast(dvec3 from, dvec3 direction, double reach) const {
    std::optional<SurfaceHit> first;
    for (const ivec3& face : faces) {
        const dvec3 a = points[face.x], b = points[face.y], c = points[face.z], normal = cross(b - a, c - a);
        const double distance = dot(a + origin - from, normal) / dot(direction, normal);
        if (!(distance >= 0 && distance <= reach) || !is_over(a, b, c, normal, from - origin + direction * distance))
            continue;
        first = {from + direction * distance, normalize(dot(direction, normal) < 0 ? normal : -normal),
                 reach = distance};
    }
    return first && !holds(from) ? first : std::nullopt;
}

std::optional<SurfaceHit> ClosedMesh::nearest(dvec3 point) const {
    const dvec3 local = point - origin;
    std::optional<SurfaceHit> best;
    // No triangle whose bounds are further than the nearest corner can hold the nearest point.
    double squared_reach = 1e300;
    for (const ivec3& face : faces) squared_reach = min(squared_reach, squared_length(dvec3(points[face.x]) - local));
    for (const ivec3& face : faces) {
        const dvec3 a = points[face.x], b = points[face.y], c = points[face.z];
        if (squared_length(clamp(local, min(a, min(b, c)), max(a, max(b, c))) - local) > squared_reach) continue;
        const dvec3 normal = cross(b - a, c - a);
        if (normal == dvec3(0)) continue;
        const auto offer = [&](dvec3 near) {
            if (best && distance(near, local) >= best->distance) return;
            best = {origin + near, normalize(near != local ? local - near : normal), distance(near, local)};
        };
        if (is_over(a, b, c, normal, local))
            offer(local - normal * (dot(local - a, normal) / dot(normal, normal)));
        else {
            offer(nearest_on_edge(a, b, local));
            offer(nearest_on_edge(b, c, local));
            offer(nearest_on_edge(c, a, local));
        }
    }
    if (best && holds(point)) {
        best->normal = -best->normal;
        best->distance = -best->distance;
    }
    return best;
}

} // namespace ooze
