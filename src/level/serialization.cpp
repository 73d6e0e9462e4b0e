// Saves and loads a level. The triangles are in the lasting tier, and the trees over them are a cache.
#include <utility>

#include "level/level.h"

namespace ooze {
namespace {

/// The leaves of each collider's tree cover a run of the level's triangles, and the runs are in the colliders' order.
int triangle_count(const Collider& collider, const Bvh& bvh) {
    int count = 0;
    for (int node = collider.first_node; node < collider.end_node; ++node)
        count += leaf_triangle_count(bvh.nodes[node].triangles);
    return count;
}

bool is_valid_tree(const Collider& collider, const Bvh& bvh) {
    if (!is_within(collider.first_node, int64_t(collider.end_node) - collider.first_node, bvh.nodes.size()))
        return false;
    for (int index = collider.first_node; index < collider.end_node; ++index) {
        const BvhNode& node = bvh.nodes[index];
        if (node.skip <= index || node.skip > collider.end_node ||
            !is_within(leaf_first_triangle(node.triangles), leaf_triangle_count(node.triangles), bvh.triangles.size()))
            return false;
    }
    return true;
}

TriangleSoup soup_of_triangles(std::span<const Triangle> triangles) {
    constexpr float kMaxCoordinate = 1e18f; // m; beyond it, the area of a box overflows
    TriangleSoup soup;
    for (const Triangle& triangle : triangles) {
        soup.triangles.push_back({vec3(triangle.a), vec3(triangle.b), vec3(triangle.c)});
        for (const vec3& corner : soup.triangles.back())
            expect_consistent(all(lessThan(abs(corner), vec3(kMaxCoordinate))));
    }
    return soup;
}

} // namespace

void Level::rebuild_trees(std::span<const int> triangle_counts) {
    const Vector<Triangle> triangles = std::exchange(triangle_bvh_, {}).triangles;
    for (size_t array_index = 0; array_index < colliders_.size(); ++array_index) {
        if (triangle_counts[array_index] == 0) continue;
        Collider& collider = colliders_[array_index];
        collider.first_node = int(triangle_bvh_.nodes.size());
        triangle_bvh_.add(soup_of_triangles(std::span(triangles).subspan(triangle_bvh_.triangles.size(),
                                                                         triangle_counts[array_index])),
                          array_index < all().size() ? Bvh::Effort::kThorough : Bvh::Effort::kQuick);
        collider.end_node = int(triangle_bvh_.nodes.size());
    }
}

void Level::serialize(Archive& archive) {
    archive("colliders", colliders_);
    archive("plane_count", plane_count_);
    archive("proxy_count", proxy_count_);
    archive.streams("triangles", triangle_bvh_.triangles);
    Vector<int> triangle_counts;
    for (const Collider& collider : colliders_) triangle_counts.push_back(triangle_count(collider, triangle_bvh_));
    archive("triangle_counts", triangle_counts);
    Vector<ivec2> node_ranges;
    for (const Collider& collider : colliders_) node_ranges.emplace_back(collider.first_node, collider.end_node);
    const bool has_trees = archive.cache("trees", layout_hash<1, BvhNode>(), [&] {
        archive.streams("nodes", triangle_bvh_.nodes);
        archive("node_ranges", node_ranges);
    });
    if (!archive.is_loading()) return;

    archive.expect(plane_count_ >= 0 && is_within(plane_count_, proxy_count_, colliders_.size()) &&
                   triangle_counts.size() == colliders_.size() && node_ranges.size() == colliders_.size());
    size_t triangles = 0;
    for (size_t array_index = 0; array_index < colliders_.size(); ++array_index) {
        Collider& collider = colliders_[array_index];
        const int count = triangle_counts[array_index];
        collider.first_node = node_ranges[array_index].x;
        collider.end_node = node_ranges[array_index].y;
        archive.expect(is_within(int64_t(triangles), count, triangle_bvh_.triangles.size()) &&
                       (count > 0) == (collider.shape == kShapeMesh));
        archive.expect(!has_trees ||
                       (is_valid_tree(collider, triangle_bvh_) && triangle_count(collider, triangle_bvh_) == count));
        triangles += count;
        if (array_index >= all().size()) proxy_triangle_count_ += count;
    }
    archive.expect(triangles == triangle_bvh_.triangles.size());
    if (!has_trees) rebuild_trees(triangle_counts);
    for (int array_index = plane_count_; array_index < int(colliders_.size()); ++array_index) update_tree(array_index);
    is_moving_list_valid_ = false;
}

} // namespace ooze
