#include "crawl/skin.h"

#include <array>

namespace ooze::crawl {
namespace {

struct Drape : LevelQuery {
    std::array<vec2, kDrapeNodes> ground{};

#include "crawl/deform.glsl"
#include "crawl/ground.glsl"
};

} // namespace

std::vector<Vertex> deform(const Pose& pose, std::span<const Vertex> vertices, const Probe& probe) {
    Drape drape = {probe.query()};
    for (int node = 0; node < kDrapeNodes; ++node)
        drape.ground[node].x = drape.ground_height(pose, node, int(probe.placed().size()));
    for (int node = 0; node < kDrapeNodes; ++node) drape.ground[node].y = drape.blurred_ground(0, node);
    std::vector<Vertex> moved;
    moved.reserve(vertices.size());
    for (const Vertex& vertex : vertices) moved.push_back(drape.deformed(pose, 0, vertex));
    return moved;
}

Box<float> bounds_of(const Pose& pose) {
    const float half_length = pose.radius * min(1 / (pose.squeeze * pose.squeeze), 2.2f);
    const float along = 2 * pose.radius / (pose.edge + pose.radius), stretch = pose.stretch * along * along;
    const float leeway = pose.drape * (1.05f * pose.step_height + pose.steepest * pose.radius);
    const vec2 ends(dot(pose.stride_from, pose.up), dot(pose.stride_to, pose.up));
    // A stretch curve may dip below zero, which swells the body.
    const float swell = sqrt(1 / max(1 + 2 * along * min(pose.stretch, 0.0f) / (pose.edge + pose.radius), 0.2f));
    const float low = min(min(ends.x, ends.y) * pose.drape, 0.0f) - leeway;
    const float high = max(max(ends.x, ends.y) * pose.drape, 0.0f) + leeway + pose.height * swell;
    const vec3 middle = pose.forward * (stretch / 2) + pose.up * ((low + high) / 2);
    const vec3 half = abs(pose.forward) * (half_length + abs(stretch) / 2) + abs(pose.up) * ((high - low) / 2) +
                      abs(cross(pose.up, pose.forward)) * (pose.radius * swell);
    return {middle - half, middle + half};
}

} // namespace ooze::crawl
