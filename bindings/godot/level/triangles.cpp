#include "level/triangles.h"

#include <glm/gtc/constants.hpp>

#include "level/hull.h"

namespace godot {
namespace {

std::vector<vec3> box_around(vec3 half) {
    std::vector<vec3> corners(8);
    for (int i = 0; i < 8; ++i) corners[i] = half * (2.0f * vec3(i & 1, i >> 1 & 1, i >> 2) - 1.0f);
    return convex_hull(corners);
}

/// A capsule (`is_round`) or cylinder about +Y, whose straight part is `straight` metres long.
std::vector<vec3> capsule_or_cylinder(float radius, float straight, bool is_round) {
    constexpr int kSides = 24;
    std::vector<vec3> points;
    for (int ring = 0; ring <= (is_round ? kSides / 4 : 0); ++ring) {
        const float elevation = glm::two_pi<float>() * float(ring) / kSides;
        for (int side = 0; side < kSides; ++side) {
            const float azimuth = glm::two_pi<float>() * float(side) / kSides;
            const vec3 at = radius * vec3(std::cos(elevation) * std::cos(azimuth), std::sin(elevation),
                                          std::cos(elevation) * std::sin(azimuth));
            points.insert(points.end(), {at + vec3(0, straight / 2, 0), -at - vec3(0, straight / 2, 0)});
        }
    }
    return convex_hull(points);
}

std::vector<vec3> terrain_of(const Variant& shape) {
    const ivec2 size(shape.get("map_width").integer(), shape.get("map_depth").integer());
    const Variant data = shape.get("map_data");
    const std::span heights = data.span<float>();
    const auto at = [&](int x, int z) {
        return vec3(x - 0.5 * (size.x - 1), heights[size_t(z) * size.x + x], z - 0.5 * (size.y - 1));
    };
    std::vector<vec3> corners;
    for (int z = 0; z + 1 < size.y; ++z) {
        for (int x = 0; x + 1 < size.x; ++x)
            corners.insert(corners.end(),
                           {at(x, z), at(x, z + 1), at(x + 1, z), at(x + 1, z), at(x, z + 1), at(x + 1, z + 1)});
    }
    return corners;
}

/// A large quad for an infinite plane. Jolt gives a world boundary the same size.
std::vector<vec3> boundary_of(const Plane& plane) {
    constexpr float kHalfSide = 1000;
    const glm::quat rotation(vec3(0, 1, 0), normalize(plane.normal));
    std::vector<vec3> corners;
    for (const vec2 corner : {vec2(-1, -1), {-1, 1}, {1, -1}, {1, -1}, {-1, 1}, {1, 1}})
        corners.push_back(rotation * vec3(kHalfSide * corner.x, plane.distance, kHalfSide * corner.y));
    return corners;
}

std::vector<vec3> corners_of(const Variant& resource) {
    const auto number = [&](StringName property) { return resource.get(property).number(); };
    if (resource.is_a("Mesh") || resource.is_a("ConcavePolygonShape3D")) {
        const Variant faces = resource.call("get_faces");
        return {faces.span<vec3>().rbegin(), faces.span<vec3>().rend()};
    }
    if (resource.is_a("ConvexPolygonShape3D")) {
        const Variant points = resource.get("points");
        return convex_hull(points.span<vec3>());
    }
    if (resource.is_a("BoxShape3D")) return box_around(0.5f * resource.get("size").as<vec3>());
    if (resource.is_a("SphereShape3D")) return capsule_or_cylinder(number("radius"), 0, true);
    if (resource.is_a("CapsuleShape3D"))
        return capsule_or_cylinder(number("radius"), number("height") - 2 * number("radius"), true);
    if (resource.is_a("CylinderShape3D")) return capsule_or_cylinder(number("radius"), number("height"), false);
    if (resource.is_a("HeightMapShape3D")) return terrain_of(resource);
    if (resource.is_a("WorldBoundaryShape3D")) return boundary_of(resource.get("plane").as<Plane>());
    return {}; // a separation ray has no surface
}

} // namespace

void TriangleSoup::add(const Variant& resource, const Transform3D& transform) {
    if (!corners_by_resource_.contains(resource.id())) corners_by_resource_[resource.id()] = corners_of(resource);
    const std::vector<vec3>& corners = corners_by_resource_[resource.id()];
    const bool is_mirrored = determinant(transform.rows) < 0;
    for (size_t i = 0; i + 2 < corners.size(); i += 3) {
        const vec3 a = transform * corners[i], b = transform * corners[i + 1], c = transform * corners[i + 2];
        if (any(isnan(a + b + c)) || any(isinf(a + b + c))) continue; // a hole in a height map
        for (const vec3 corner : {a, is_mirrored ? c : b, is_mirrored ? b : c}) {
            indices_.push_back(uint32_t(corners_.size()));
            corners_.push_back(corner);
        }
    }
}

OozeMesh TriangleSoup::mesh() const {
    return {reinterpret_cast<const float*>(corners_.data()), indices_.data(), corners_.size(), corners_.size() / 3};
}

} // namespace godot
