#include "crawl/cpu_deform.h"

#include <array>

namespace ooze::crawl {
namespace {

struct Drape : LevelQuery {
    std::array<vec2, kDrapeNodes> ground{};

#include "crawl/deform.glsl"
#include "crawl/ground.glsl"
};

} // namespace

Vector<Vertex> deform(const CrawlerPose& pose, std::span<const Vertex> vertices, const LevelProbe& probe) {
    const ivec2 colliders(0, probe.gather(ground_bounds_of(pose)).size());
    Drape drape = {probe.query()};
    for (int node = 0; node < kDrapeNodes; ++node) drape.ground[node].x = drape.ground_height(pose, node, colliders);
    for (int node = 0; node < kDrapeNodes; ++node) drape.ground[node].y = drape.blurred_ground(0, node);
    Vector<Vertex> moved;
    moved.reserve(vertices.size());
    for (const Vertex& vertex : vertices) moved.push_back(drape.deformed(pose, 0, vertex));
    return moved;
}

Box<double> ground_bounds_of(const CrawlerPose& pose) {
    Drape drape{};
    const float margin = 1.05f * pose.step_height + pose.steepest * pose.radius; // matches expected_ground()
    const vec2 ends(dot(pose.stride_from, pose.up), dot(pose.stride_to, pose.up));
    Box<float> bounds;
    for (const int node : {0, kDrapeSide - 1, kDrapeNodes - kDrapeSide, kDrapeNodes - 1}) {
        for (const float height : {min(ends.x, ends.y) - margin, max(ends.x, ends.y) + margin})
            bounds.include(drape.node_position(pose, node) + pose.up * height);
    }
    return Box<double>{bounds.low, bounds.high}.shifted((dvec3(pose.root_cell) + dvec3(pose.root_fraction)) *
                                                        LevelProbe::kCell);
}

Box<float> bounds_of(const CrawlerPose& pose) {
    const float half_length = pose.radius * min(1 / (pose.squeeze * pose.squeeze), 2.2f);
    const float along = 2 * pose.radius / (pose.edge + pose.radius), stretch = pose.stretch * along * along;
    const float margin = pose.drape * (1.05f * pose.step_height + pose.steepest * pose.radius);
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
