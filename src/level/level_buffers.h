#pragma once

#include "gpu/queue.h"
#include "level/level.h"

namespace ooze {

/// The arrays that query.glsl reads, on the GPU.
struct LevelBuffers {
    explicit LevelBuffers(gpu::Queue& queue) : colliders(queue), bvh_nodes(queue), triangles(queue) {}

    void update(const Level& level, const std::vector<PlacedCollider>& placed) {
        colliders.assign(placed);
        if (revision == level.revision()) return;
        bvh_nodes.assign(level.bvh().nodes);
        triangles.assign(level.bvh().triangles);
        revision = level.revision();
    }

    gpu::Buffer colliders, bvh_nodes, triangles;
    uint64_t revision = 0;
};

} // namespace ooze
