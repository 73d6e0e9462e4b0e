#pragma once

#include "gpu/queue.h"
#include "level/level.h"

namespace ooze {

/// The arrays that query.glsl reads, on the GPU.
struct LevelBuffers {
    explicit LevelBuffers(gpu::Queue& queue) : colliders(queue), bvh_nodes(queue), triangles(queue), queue_(queue) {}

    void update(const Level& level, const Vector<PlacedCollider>& placed) {
        colliders.catch_up(placed);
        const bool is_new = std::exchange(revision, level.revision()) != level.revision();
        const auto [fixed_nodes, fixed_triangles] = level.bvh_size_without_proxies();
        send(bvh_nodes, std::span(level.bvh().nodes), is_new ? 0 : fixed_nodes);
        send(triangles, std::span(level.bvh().triangles), is_new ? 0 : fixed_triangles);
    }

    gpu::SteadyBuffer colliders;
    gpu::Buffer bvh_nodes, triangles;
    uint64_t revision = 0;

private:
    template <class T>
    void send(gpu::Buffer& buffer, std::span<const T> items, size_t uploaded) {
        constexpr size_t kSpareBytesForProxies = 1 << 18; // bytes
        if (buffer.id() == 0 || buffer.size() < items.size_bytes()) {
            buffer.resize(items.size_bytes() + (uploaded > 0 ? kSpareBytesForProxies : 0));
            uploaded = 0;
        }
        queue_.upload(buffer.id(), uploaded * sizeof(T), std::as_bytes(items.subspan(uploaded)));
    }

    gpu::Queue& queue_;
};

} // namespace ooze
