#include "level/hull.h"

#include <algorithm>
#include <array>
#include <set>

namespace godot {

std::vector<vec3> convex_hull(std::span<const vec3> given) {
    if (given.size() < 3) return {};
    std::vector<dvec3> points(given.begin(), given.end());
    const auto farthest = [&](const auto& measure) {
        return size_t(std::ranges::max_element(points, {}, measure) - points.begin());
    };
    const size_t a = farthest([&](dvec3 p) { return distance(p, points[0]); }),
                 b = farthest([&](dvec3 p) { return distance(p, points[a]); }),
                 c = farthest([&](dvec3 p) { return length(cross(p - points[a], points[b] - points[a])); });
    const double epsilon = 1e-6 * distance(points[a], points[b]);
    using Face = std::array<size_t, 3>;
    const auto normal_of = [&](const Face& f) {
        return cross(points[f[1]] - points[f[0]], points[f[2]] - points[f[0]]);
    };
    const dvec3 normal = normal_of({a, b, c});
    if (!(length(normal) > epsilon * epsilon)) return {};

    size_t apex = farthest([&](dvec3 p) { return std::abs(dot(p - points[a], normal)); });
    if (std::abs(dot(points[apex] - points[a], normalize(normal))) < 100 * epsilon) {
        apex = points.size();
        points.push_back((points[a] + points[b] + points[c]) / 3.0 + 100 * epsilon * normalize(normal));
    }
    // Each point replaces the faces that it sees with a fan from their horizon.
    std::vector<Face> faces = {{a, b, c}, {a, c, b}};
    const auto add = [&](size_t point) {
        std::set<std::pair<size_t, size_t>> horizon;
        std::erase_if(faces, [&](const Face& face) {
            if (!(dot(points[point] - points[face[0]], normalize(normal_of(face))) > epsilon)) return false;
            for (int i = 0; i < 3; ++i) {
                if (horizon.erase({face[(i + 1) % 3], face[i]}) == 0) horizon.insert({face[i], face[(i + 1) % 3]});
            }
            return true;
        });
        for (const auto& [from, to] : horizon) faces.push_back({from, to, point});
    };
    add(apex);
    for (size_t point = 0; point < points.size(); ++point) add(point);

    std::vector<vec3> corners;
    for (const Face& face : faces) {
        for (const size_t corner : face) corners.emplace_back(points[corner]);
    }
    return corners;
}

} // namespace godot
