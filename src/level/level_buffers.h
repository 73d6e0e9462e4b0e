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
        const auto [lasting_nodes, lasting_triangles] = level.lasting_size();
        send(bvh_nodes, std::span(level.bvh().nodes), is_new ? 0 : lasting_nodes);
        send(triangles, std::span(level.bvh().triangles), is_new ? 0 : lasting_triangles);
    }

    gpu::SteadyBuffer colliders;
    gpu::Buffer bvh_nodes, triangles;
    uint64_t revision = 0;

private:
    template <class T>
    void send(gpu::Buffer& buffer, std::span<const T> items, size_t known) {
        constexpr size_t kRoomForGuests = 1 << 18; // bytes
        if (buffer.id() == 0 || buffer.size() < items.size_bytes()) {
            buffer.resize(items.size_bytes() + (known > 0 ? kRoomForGuests : 0));
            known = 0;
        }
        queue_.upload(buffer.id(), known * sizeof(T), std::as_bytes(items.subspan(known)));
    }

    gpu::Queue& queue_;
};

} // namespace ooze
