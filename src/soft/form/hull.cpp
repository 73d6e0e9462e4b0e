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

bool CollisionHull::has_points(std::initializer_list<int> numbers) const {
    return std::ranges::all_of(numbers, [&](int number) { return is_within(number, 1, points.size()); });
}

void CollisionHull::serialize(Archive& archive) {
    archive("points", points);
    archive("faces", faces);
    archive.streams("edges", edges);
    archive("is_convex", is_convex);
    archive("first_neighbors", first_neighbour_);
    archive("neighbors", neighbours_);
    if (!archive.is_loading()) return;
    archive.expect(!faces.empty() && first_neighbour_.size() == points.size() + 1 &&
                   std::ranges::is_sorted(first_neighbour_) && first_neighbour_.front() == 0 &&
                   size_t(first_neighbour_.back()) <= neighbours_.size());
    for (const ivec3& face : faces) archive.expect(has_points({face.x, face.y, face.z}));
    for (const HullEdge& edge : edges) archive.expect(has_points({edge.a, edge.b, edge.left, edge.right}));
    for (const int point : neighbours_) archive.expect(has_points({point}));
}

} // namespace ooze::soft
