// A binned surface-area build (Wald 2007). Embree would build this too, but is many times the size of all of Ooze.
#include "level/bvh.h"

#include <algorithm>
#include <limits>
#include <span>

#include "core/gaps.h"

namespace ooze {
namespace {

constexpr int kBins = 12;
constexpr int kMaxUnevenDepth = 48;

struct Item {
    Box<float> box;
    uint32_t triangle;
};

float half_area(const Box<float>& box) {
    const vec3 size = box.size();
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

/// A plane between two bins along an axis.
struct SplitPlane {
    int bin_of(const Item& item) const { return min(int((item.box.center()[axis] - low) / size * kBins), kBins - 1); }

    int axis;
    float low, size; ///< range of the items' centres along `axis`
    int last_bin = 0;
    float cost = std::numeric_limits<float>::infinity();
};

SplitPlane best_split_plane(std::span<const Item> items, const Box<float>& centers, int axis) {
    SplitPlane plane = {axis, centers.low[axis], centers.size()[axis]};
    if (plane.size < 1e-12f) return plane;
    std::array<Box<float>, kBins> boxes;
    std::array<int, kBins> counts{};
    for (const Item& item : items) {
        const int bin = plane.bin_of(item);
        boxes[bin].include(item.box);
        ++counts[bin];
    }
    std::array<float, kBins - 1> costs{}; // cost of a split after each bin; the two end bins are never empty
    Box<float> left, right;
    for (int i = 0, on_left = 0, on_right = 0; i < kBins - 1; ++i) {
        left.include(boxes[i]);
        right.include(boxes[kBins - 1 - i]);
        costs[i] += half_area(left) * float(on_left += counts[i]);
        costs[kBins - 2 - i] += half_area(right) * float(on_right += counts[kBins - 1 - i]);
    }
    plane.last_bin = int(std::ranges::min_element(costs) - costs.begin());
    plane.cost = costs[plane.last_bin];
    return plane;
}

/// Reorders the items into two groups, and returns the size of the first.
size_t split(std::span<Item> items, Bvh::Effort effort, int depth) {
    Box<float> centers;
    for (const Item& item : items) centers.include(item.box.center());
    const vec3 size = centers.size();
    const int longest = size.x == max_of(size) ? 0 : size.y == max_of(size) ? 1 : 2;
    if (size[longest] < 1e-12f || depth > kMaxUnevenDepth) return items.size() / 2;
    SplitPlane plane = best_split_plane(items, centers, longest);
    for (int axis_offset = 1; effort == Bvh::Effort::kThorough && axis_offset < 3; ++axis_offset)
        plane = std::ranges::min(plane, best_split_plane(items, centers, (longest + axis_offset) % 3), {},
                                 &SplitPlane::cost);
    return std::partition(items.begin(), items.end(),
                          [&](const Item& item) { return plane.bin_of(item) <= plane.last_bin; }) -
           items.begin();
}

void build(Bvh& bvh, const TriangleSoup& soup, std::span<Item> items, Bvh::Effort effort, int depth) {
    Box<float> box;
    for (const Item& item : items) box.include(item.box);
    const size_t node = bvh.nodes.size();
    bvh.nodes.push_back({box.low, 0, box.high, 0});
    if (items.size() <= (effort == Bvh::Effort::kThorough ? 3 : 4)) {
        bvh.nodes[node].triangles = int(bvh.triangles.size() * 8 + items.size());
        for (const Item& item : items) {
            const auto& [a, b, c] = soup.triangles[item.triangle];
            const vec3 normal = normalize(cross(dvec3(b) - dvec3(a), dvec3(c) - dvec3(a)));
            bvh.triangles.push_back({vec4(a, normal.x), vec4(b, normal.y), vec4(c, normal.z)});
        }
    } else {
        const size_t middle = split(items, effort, depth);
        build(bvh, soup, items.first(middle), effort, depth + 1);
        build(bvh, soup, items.subspan(middle), effort, depth + 1);
    }
    bvh.nodes[node].skip = int(bvh.nodes.size());
}

} // namespace

void Bvh::add(const TriangleSoup& soup, Effort effort) {
    Vector<Item> items(soup.triangles.size());
    for (uint32_t i = 0; i < items.size(); ++i) {
        items[i].triangle = i;
        for (const vec3& corner : soup.triangles[i]) items[i].box.include(corner);
    }
    const bool is_majority = items.size() > triangles.size();
    build(*this, soup, items, effort, 0);
    if (is_majority && effort == Effort::kThorough) {
        nodes.shrink_to_fit();
        triangles.shrink_to_fit();
    }
}

std::pair<int, int> Bvh::Compaction::keep(int first_node, int end_node) {
    const int first_kept = node_count_;
    for (int n = first_node; n < end_node; ++n) {
        BvhNode node = bvh_.nodes[n];
        node.skip -= first_node - first_kept;
        const int first = leaf_first_triangle(node.triangles);
        const int count = leaf_triangle_count(node.triangles);
        if (count > 0) node.triangles = triangle_count_ * 8 + count;
        for (int i = 0; i < count; ++i) bvh_.triangles[triangle_count_++] = bvh_.triangles[first + i];
        bvh_.nodes[node_count_++] = node;
    }
    return {first_kept, node_count_};
}

void Bvh::Compaction::finish() {
    bvh_.nodes.resize(node_count_);
    bvh_.triangles.resize(triangle_count_);
    trim_capacity(bvh_.nodes);
    trim_capacity(bvh_.triangles);
}

} // namespace ooze
