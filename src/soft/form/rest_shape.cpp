#include "soft/form/rest_shape.h"

#include <algorithm>

#include "core/error.h"
#include "soft/form/cage.h"
#include "soft/form/repair.h"

namespace ooze::soft {
namespace {

vec3 mean_of(std::span<const vec3> points) {
    dvec3 sum(0);
    for (const vec3& point : points) sum += point;
    return sum / double(points.size());
}

bool is_flat(std::span<const vec3> points) {
    constexpr double kThinnest = 3e-4; // fraction of the longest side, as a root mean square
    if (points.size() < 4) return true;
    const vec3 mean = mean_of(points);
    glm::dmat3 spread(1e-14);
    for (const vec3& point : points)
        spread += outerProduct(dvec3(point - mean), dvec3(point - mean)) / double(points.size());
    const glm::dmat3 thinness = inverse(spread);
    return !((thinness[0][0] + thinness[1][1] + thinness[2][2]) * kThinnest * kThinnest < 1);
}

/// Adds the tetrahedron of the three least coplanar springs at a point, one of which leads to a point in `firsts`.
void add_corner(const CollisionHull& hull, int point, std::span<const int> firsts, std::span<const int> others,
                Vector<FoldTetrahedron>& corners) {
    constexpr float kMinSquareness = 0.3f;
    const auto toward = [&](int other) { return normalize(hull.points[other] - hull.points[point]); };
    float best = kMinSquareness;
    FoldTetrahedron corner(-1);
    for (const int a : firsts) {
        for (const int b : others) {
            for (const int c : others) {
                const float squareness = dot(toward(a), cross(toward(b), toward(c)));
                if (squareness > best) {
                    best = squareness;
                    corner = {point, a, b, c};
                }
            }
        }
    }
    if (corner.x >= 0) corners.push_back(corner);
}

/// One tetrahedron at each point, and for a concave hull also one at each end of each brace.
Vector<FoldTetrahedron> corners_of(const CollisionHull& hull, const SpringNetwork& network) {
    constexpr size_t kMaxNeighbours = 16;
    Vector<Vector<int>> joined(hull.points.size());
    for (const Spring& spring : network.springs) {
        joined[spring.a].push_back(spring.b);
        joined[spring.b].push_back(spring.a);
    }
    const auto around = [&](int point) {
        return std::span(joined[point].data(), min(joined[point].size(), kMaxNeighbours));
    };
    Vector<FoldTetrahedron> corners;
    for (int point = 0; point < int(joined.size()); ++point)
        add_corner(hull, point, around(point), around(point), corners);
    for (const Spring& spring : network.springs) {
        if (hull.is_convex || spring.role != SpringRole::kBrace) continue;
        add_corner(hull, spring.a, {&spring.b, 1}, around(spring.a), corners);
        add_corner(hull, spring.b, {&spring.a, 1}, around(spring.b), corners);
    }
    return corners;
}

void list_wedges(RestShape& rest_shape) {
    Vector<Vector<ivec2>> by_point(rest_shape.hull.points.size());
    for (const ivec3& face : rest_shape.hull.faces) {
        for (int k = 0; k < 3; ++k) by_point[face[k]].emplace_back(face[(k + 1) % 3], face[(k + 2) % 3]);
    }
    for (int point = 0; Vector<ivec2> & edges : by_point) {
        // Each wedge starts where the last one ended, so that at most one face of a ring is left alone.
        const auto take_edge_from = [&](int start) {
            const auto found = std::ranges::find(edges, start, [](ivec2 edge) { return edge.x; });
            if (found == edges.end()) return -1;
            const int end = std::exchange(*found, edges.back()).y;
            edges.pop_back();
            return end;
        };
        for (int a = -1; !edges.empty();) {
            int b = take_edge_from(a);
            if (b < 0) b = take_edge_from(a = edges.back().x);
            const int c = take_edge_from(b);
            rest_shape.wedges.push_back(c >= 0 ? ivec3(a, b, c) : ivec3(point, a, b));
            a = c;
        }
        rest_shape.wedge_ends.push_back(int(rest_shape.wedges.size()));
        ++point;
    }
}

} // namespace

RestShape make_rest_shape(TriangleMesh mesh, int max_points) {
    constexpr float kWeld = 2e-6f;
    Box<float> bounds;
    for (const vec3& point : mesh.points) bounds.include(point);
    RestShape rest_shape = {.center = bounds.center(), .size = max_of(bounds.size())};
    for (vec3& point : mesh.points) point = rest_shape.from_mesh(point);
    mesh = weld_points(mesh, kWeld);
    if (is_flat(mesh.points))
        throw Error(OOZE_BAD_ARGUMENT,
                    "the mesh is flat, but a soft body needs a thickness of a thousandth of its length", "mesh");
    rest_shape.is_cage = int(mesh.points.size()) > max_points;
    if (rest_shape.is_cage) mesh = cage_for(mesh, max_points);
    if (is_flat(mesh.points))
        throw Error(OOZE_BAD_ARGUMENT, "the mesh is too thin or scattered for so few points; raise max_points",
                    "max_points");

    rest_shape.caps = -int(mesh.faces.size());
    cap_holes(mesh);
    rest_shape.caps += int(mesh.faces.size());
    const vec3 mean = mean_of(mesh.points);
    for (vec3& point : mesh.points) point -= mean;
    rest_shape.center += dvec3(mean) * rest_shape.size;
    for (const ivec3& face : mesh.faces)
        rest_shape.volume += dot(mesh.points[face.x], cross(mesh.points[face.y], mesh.points[face.z])) / 6;
    rest_shape.hull = CollisionHull(std::move(mesh));
    rest_shape.network = build_spring_network(rest_shape.hull);
    rest_shape.corners = corners_of(rest_shape.hull, rest_shape.network);
    list_wedges(rest_shape);
    return rest_shape;
}

void serialize_struct(auto& archive, Spring& spring) {
    archive("a", spring.a);
    archive("b", spring.b);
    archive("length", spring.length);
    archive("role", spring.role);
    archive("inverse_length", spring.per_length);
}

void RestShape::serialize(Archive& archive) {
    hull.serialize(archive);
    archive.streams("springs", network.springs);
    archive("bounce", network.bounce);
    archive("batched_springs", network.grouped_count);
    archive("tetrahedra", corners);
    archive("volume", volume);
    archive("cap_count", caps);
    archive("is_cage", is_cage);
    archive("center", center);
    archive("size", size);
    if (!archive.is_loading()) return;
    archive.expect(network.grouped_count <= network.springs.size());
    for (const Spring& spring : network.springs) archive.expect(hull.has_points({spring.a, spring.b}));
    for (const FoldTetrahedron& corner : corners)
        archive.expect(hull.has_points({corner.x, corner.y, corner.z, corner.w}));
    list_wedges(*this);
}

} // namespace ooze::soft
