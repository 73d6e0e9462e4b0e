#include "crawl/cpu_deform.h"

#include <algorithm>
#include <array>

#include "crawl/deform_kernels.h"

namespace ooze::crawl {
namespace {

constexpr std::array kCornerNodes = {0, kDrapeSide - 1, kDrapeNodes - kDrapeSide, kDrapeNodes - 1};

/// The furthest that a ray goes from the stride's height. Matches expected_ground().
float ray_reach(const CrawlerPose& pose) { return 1.05f * pose.step_height + pose.steepest * pose.radius; }

struct Drape : LevelQuery {
    std::array<vec2, kDrapeNodes> ground;

#include "crawl/drape_lattice.glsl"
#include "crawl/ground.glsl"

    /// Whether a ray from any node would meet this collider at the root's height, or miss it.
    bool is_level_with_root(const CrawlerPose& pose, int c, float margin, float tolerance) {
        const PlacedCollider& collider = colliders[c];
        const vec3 up = to_collider(c, pose.up, 0);
        vec3 corner;
        Box<float> swept;
        for (const int node : kCornerNodes) {
            const vec3 point = pose.root_fraction + node_position(pose, node) / pose.cell_size;
            corner = to_collider(c, from_center(c, pose.root_cell, point, 0), 0) * pose.cell_size;
            swept.include(corner + up * margin);
            swept.include(corner - up * margin);
            if (collider.shape == kShapeMesh) continue;
            const vec4 nearest = collider.shape == kShapeBox
                                     ? closest_on_box(collider.half_size * pose.cell_size, corner)
                                     : vec4(0, 1, 0, corner.y);
            if (collider.shape == kShapeSphere || abs(nearest.w) > tolerance || dot(vec3(nearest), up) < 0.999f)
                return false;
        }
        for (int n = collider.first_node; collider.shape == kShapeMesh && n < collider.end_node;) {
            const BvhNode& node = bvh_nodes[n];
            const bool is_near = swept.overlaps({node.low, node.high});
            n = is_near ? n + 1 : node.skip;
            for (int i = 0; is_near && i < leaf_triangle_count(node.triangles); ++i) {
                const auto& [a, b, d] = triangles[leaf_first_triangle(node.triangles) + i];
                const vec3 heights = vec3(dot(vec3(a), up), dot(vec3(b), up), dot(vec3(d), up)) - dot(corner, up);
                if (max_of(abs(heights)) > tolerance && swept.overlaps({min(a, min(b, d)), max(a, max(b, d))}))
                    return false;
            }
        }
        return true;
    }

    /// Fills `ground` and returns it, or returns null where the ground is level, which needs no rays.
    const vec2* find(const CrawlerPose& pose, const LevelProbe& probe) {
        const auto count = int(probe.gather(ground_bounds_of(pose)).size());
        static_cast<LevelQuery&>(*this) = probe.query();
        const float tolerance = 1e-4f * pose.radius;
        bool is_level = max(abs(dot(pose.stride_from, pose.up)), abs(dot(pose.stride_to, pose.up))) < tolerance;
        for (int c = 0; is_level && c < count; ++c) is_level = is_level_with_root(pose, c, ray_reach(pose), tolerance);
        if (is_level || pose.drape == 0) return nullptr;
        for (int node = 0; node < kDrapeNodes; ++node) ground[node].x = ground_height(pose, node, ivec2(0, count));
        for (int node = 0; node < kDrapeNodes; ++node) ground[node].y = blurred_ground(0, node);
        return ground.data();
    }
};

} // namespace

Vector<Vertex> deform(const CrawlerPose& pose, std::span<const Vertex> vertices, const LevelProbe& probe,
                      bool turns_normals) {
    Drape drape;
    Vector<Vertex> moved(vertices.begin(), vertices.end());
    best_deform_kernels().deform(pose, drape.find(pose, probe), turns_normals, moved);
    return moved;
}

Box<float> deformed_bounds(const CrawlerPose& pose, std::span<const Vertex> vertices, const LevelProbe& probe) {
    Drape drape;
    return best_deform_kernels().bounds(pose, drape.find(pose, probe), vertices);
}

Box<double> ground_bounds_of(const CrawlerPose& pose) {
    Drape drape;
    const float margin = ray_reach(pose);
    const vec2 ends(dot(pose.stride_from, pose.up), dot(pose.stride_to, pose.up));
    Box<float> bounds;
    for (const int node : kCornerNodes) {
        for (const float height : {min(ends.x, ends.y) - margin, max(ends.x, ends.y) + margin})
            bounds.include(drape.node_position(pose, node) + pose.up * height);
    }
    return Box<double>{bounds.low, bounds.high}.shifted((dvec3(pose.root_cell) + dvec3(pose.root_fraction)) *
                                                        LevelProbe::kCell);
}

Box<float> bounds_of(const CrawlerPose& pose) {
    const float half_length = pose.radius * min(1 / (pose.squeeze * pose.squeeze), 2.2f);
    const float along = 2 * pose.radius / (pose.edge + pose.radius), stretch = pose.stretch * along * along;
    const float margin = pose.drape * ray_reach(pose);
    const vec2 ends(dot(pose.stride_from, pose.up), dot(pose.stride_to, pose.up));
    // A stretch curve may dip below zero, which swells the body.
    const float swell = sqrt(1 / max(1 + 2 * along * min(pose.stretch, 0.0f) / (pose.edge + pose.radius), 0.2f));
    const float low = min(min(ends.x, ends.y) * pose.drape, 0.0f) - margin;
    const float high = max(max(ends.x, ends.y) * pose.drape, 0.0f) + margin + pose.height * swell;
    const vec3 middle = pose.forward * (stretch / 2) + pose.up * ((low + high) / 2);
    const vec3 half = abs(pose.forward) * (half_length + abs(stretch) / 2) + abs(pose.up) * ((high - low) / 2) +
                      abs(cross(pose.up, pose.forward)) * (pose.radius * swell);
    return {middle - half, middle + half};
}

} // namespace ooze::crawl
