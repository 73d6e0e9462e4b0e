#pragma once

#include "core/containers.h"
#include "core/math.h"
#include "geometry/mesh.h"

namespace ooze {

#include "level/level_types.glsl"

/// A bounding volume hierarchy of triangles, or several stored end to end.
struct Bvh {
    Vector<BvhNode> nodes;
    Vector<Triangle> triangles;

    enum class Effort {
        kQuick,   ///< for a mesh that changes every step
        kThorough ///< tries every axis, and has smaller leaves
    };

    /// Appends the soup's tree.
    void add(const TriangleSoup& soup, Effort effort);

    /// Removes, in one pass, every tree but those that are kept.
    class Compaction {
    public:
        explicit Compaction(Bvh& bvh) : bvh_(bvh) {}

        /// Call for the trees in rising order. Returns the tree's new first and end node.
        std::pair<int, int> keep(int first_node, int end_node);
        void finish();

    private:
        Bvh& bvh_;
        int node_count_ = 0, triangle_count_ = 0; ///< counts kept so far
    };
};

void serialize_struct(auto& archive, Triangle& triangle) {
    archive("a", triangle.a);
    archive("b", triangle.b);
    archive("c", triangle.c);
}

void serialize_struct(auto& archive, BvhNode& node) {
    archive("low", node.low);
    archive("skip", node.skip);
    archive("high", node.high);
    archive("triangles", node.triangles);
}

} // namespace ooze
