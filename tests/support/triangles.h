// Plain double-precision geometry, independent of the library's, as a reference for the tests.
#pragma once

#include <algorithm>
#include <array>
#include <glm/glm.hpp>
#include <map>
#include <optional>
#include <span>

namespace test {

using glm::dvec3;
using Corners = std::array<dvec3, 3>;

/// Where origin + t * direction meets the triangle's plane: the weights of its second and third corners, and t.
inline dvec3 solve_ray(const Corners& t, dvec3 origin, dvec3 direction) {
    return inverse(glm::dmat3(t[1] - t[0], t[2] - t[0], -direction)) * (origin - t[0]);
}

inline std::optional<double> ray_hit(const Corners& t, dvec3 origin, dvec3 direction) {
    const dvec3 solved = solve_ray(t, origin, direction);
    if (solved.x >= 0 && solved.y >= 0 && solved.x + solved.y <= 1) return solved.z;
    return {};
}

inline dvec3 normal_of(const Corners& t) { return normalize(cross(t[1] - t[0], t[2] - t[0])); }

inline double distance_to(const Corners& t, dvec3 point) {
    if (const auto height = ray_hit(t, point, normal_of(t))) return std::abs(*height);
    double nearest = 1e30;
    for (int i = 0; i < 3; ++i) {
        const dvec3 edge = t[(i + 1) % 3] - t[i];
        nearest = std::min(
            nearest, distance(point, t[i] + edge * std::clamp(dot(point - t[i], edge) / dot(edge, edge), 0.0, 1.0)));
    }
    return nearest;
}

/// Whether every edge is used once in each direction.
inline bool is_closed(std::span<const uint32_t> indices) {
    std::map<std::pair<uint32_t, uint32_t>, int> edges;
    for (size_t i = 0; i < indices.size(); ++i) ++edges[{indices[i], indices[i - i % 3 + (i + 1) % 3]}];
    return std::ranges::all_of(edges, [&](const auto& edge) {
        return edge.second == 1 && edges.contains({edge.first.second, edge.first.first});
    });
}

} // namespace test
