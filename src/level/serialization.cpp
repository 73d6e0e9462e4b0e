// Saves and loads a level. The triangles are in the lasting tier, and the trees over them are a cache.
#include <utility>

#include "level/level.h"

namespace ooze {
namespace {

/// The leaves of each collider's tree cover a run of the level's triangles, and the runs are in the colliders' order.
int triangle_count(const Collider& collider, const Bvh& bvh) {
    int count = 0;
    for (int node = collider.first_node; node < collider.end_node; ++node) count += bvh.nodes[node].triangles & 7;
    return count;
}

bool is_valid_tree(const Collider& collider, const Bvh& bvh) {
    if (!is_within(collider.first_node, int64_t(collider.end_node) - collider.first_node, bvh.nodes.size()))
        return false;
    for (int number = collider.first_node; number < collider.end_node; ++number) {
        const BvhNode& node = bvh.nodes[number];
        if (node.skip <= number || node.skip > collider.end_node ||
            !is_within(node.triangles >> 3, node.triangles & 7, bvh.triangles.size()))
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
    const Vector<Triangle> triangles = std::exchange(bvh_, {}).triangles;
    for (size_t number = 0; number < colliders_.size(); ++number) {
        if (triangle_counts[number] == 0) continue;
        Collider& collider = colliders_[number];
        collider.first_node = int(bvh_.nodes.size());
        bvh_.add(soup_of_triangles(std::span(triangles).subspan(bvh_.triangles.size(), triangle_counts[number])),
                 number < all().size() ? Bvh::Effort::kThorough : Bvh::Effort::kQuick);
        collider.end_node = int(bvh_.nodes.size());
    }
}

void Level::serialize(Archive& archive) {
    archive("colliders", colliders_);
    archive("plane_count", planes_);
    archive("proxy_count", proxy_count_);
    archive.streams("triangles", bvh_.triangles);
    Vector<int> triangle_counts;
    for (const Collider& collider : colliders_) triangle_counts.push_back(triangle_count(collider, bvh_));
    archive("triangle_counts", triangle_counts);
    Vector<ivec2> node_ranges;
    for (const Collider& collider : colliders_) node_ranges.emplace_back(collider.first_node, collider.end_node);
    const bool has_trees = archive.cache("trees", layout_hash<1, BvhNode>(), [&] {
        archive.streams("nodes", bvh_.nodes);
        archive("node_ranges", node_ranges);
    });
    if (!archive.is_loading()) return;

    archive.expect(planes_ >= 0 && is_within(planes_, proxy_count_, colliders_.size()) &&
                   triangle_counts.size() == colliders_.size() && node_ranges.size() == colliders_.size());
    size_t triangles = 0;
    for (size_t number = 0; number < colliders_.size(); ++number) {
        Collider& collider = colliders_[number];
        const int count = triangle_counts[number];
        collider.first_node = node_ranges[number].x;
        collider.end_node = node_ranges[number].y;
        archive.expect(is_within(int64_t(triangles), count, bvh_.triangles.size()) &&
                       (count > 0) == (collider.shape == kShapeMesh));
        archive.expect(!has_trees || (is_valid_tree(collider, bvh_) && triangle_count(collider, bvh_) == count));
        triangles += count;
        if (number >= all().size()) proxy_triangle_count_ += count;
    }
    archive.expect(triangles == bvh_.triangles.size());
    if (!has_trees) rebuild_trees(triangle_counts);
    for (int number = planes_; number < int(colliders_.size()); ++number) update_tree(number);
    is_moving_known_ = false;
}

} // namespace ooze
