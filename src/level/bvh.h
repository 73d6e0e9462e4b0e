#pragma once

#include <vector>

#include "core/math.h"
#include "geometry/mesh.h"

namespace ooze {

#include "level/layout.glsl"

/// One tree, or several end to end.
struct Bvh {
    std::vector<BvhNode> nodes;
    std::vector<Triangle> triangles;

    enum class Effort {
        kQuick,   ///< for a mesh that changes every step
        kThorough ///< tries every axis, and has smaller leaves
    };

    /// Appends the soup's tree.
    void add(const TriangleSoup& soup, Effort effort);
    /// Removes the tree in [first_node, end_node), and moves the later ones up.
    void remove(int first_node, int end_node);
    void visit(auto& archive) { archive.records(nodes), archive.records(triangles); }
};

} // namespace ooze
