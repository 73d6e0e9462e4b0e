#include "soft/form/hull.h"

#include <algorithm>
#include <numeric>

namespace ooze::soft {

CollisionHull::CollisionHull(TriangleMesh patch) : TriangleMesh(std::move(patch)) {
    OrderedMap<std::pair<int, int>, size_t> found;
    is_convex = true;
    for (const ivec3& face : faces) {
        for (int k = 0; k < 3; ++k) {
            const int a = face[k], b = face[(k + 1) % 3], wing = face[(k + 2) % 3];
            const auto [entry, is_new] = found.try_emplace(std::minmax(a, b), edges.size());
            if (is_new) edges.push_back({a, b, wing, wing, false});
            if (edges[entry->second].a == b) edges[entry->second].right = wing;
        }
        const vec3 normal = unit_or_zero(area_of(points[face.x], points[face.y], points[face.z]));
        is_convex &= std::ranges::all_of(points, [&](vec3 p) { return dot(p - points[face.x], normal) < 1e-3f; });
    }

    first_neighbour_.resize(points.size() + 1);
    for (HullEdge& edge : edges) {
        constexpr float kFlat = 0.9998f; // the cosine of a degree
        const vec3 a = points[edge.a], b = points[edge.b];
        edge.is_flat = dot(unit_or_zero(area_of(a, b, points[edge.left])),
                           unit_or_zero(area_of(b, a, points[edge.right]))) > kFlat;
        ++first_neighbour_[edge.a];
        ++first_neighbour_[edge.b];
    }
    std::partial_sum(first_neighbour_.begin(), first_neighbour_.end(), first_neighbour_.begin());
    neighbours_.resize(first_neighbour_.back() + 1);
    for (const HullEdge& edge : edges) {
        neighbours_[--first_neighbour_[edge.a]] = edge.b;
        neighbours_[--first_neighbour_[edge.b]] = edge.a;
    }
}

} // namespace ooze::soft
