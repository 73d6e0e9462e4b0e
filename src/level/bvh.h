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

    /// Appends the soup's tree.
    void add(const TriangleSoup& soup);
    /// Removes the tree in [first_node, end_node), and moves the later ones up.
    void remove(int first_node, int end_node);
    void visit(auto& archive) { archive.records(nodes), archive.records(triangles); }
};

} // namespace ooze
