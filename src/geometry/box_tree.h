// A dynamic bounding volume hierarchy. Insertion follows the surface area heuristic, and tree rotations keep it tight
// (Kopta et al. 2012). A leaf is larger than its item, so an item that moves a little leaves the tree as it is.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "core/gaps.h"
#include "core/math.h"

namespace ooze {

/// Finds which of many boxes overlap a box or lie on a ray. Items are small whole numbers, such as places in a list.
/// Which items are found never depends on the tree's shape, but the order in which they are visited does.
class BoxTree {
public:
    /// Adds an item, or moves it.
    void set(int item, const Box<double>& box);
    /// Does nothing for an item that is not in the tree.
    void remove(int item);
    /// Renumbers the items from `first` on. Expects those in the gaps to have been removed.
    void close(const Gaps& gaps, int first = 0);

    const Box<double>& box_of(int item) const { return items_[item].box; }
    /// Of the items below `end`. It takes time in proportion to their number.
    Box<double> bounds(int end) const;
    size_t memory() const { return nodes_.capacity() * sizeof(Node) + items_.capacity() * sizeof(Item); }

    template <class Visit>
    void for_each_overlap(const Box<double>& box, const Visit& visit) const {
        if (root_ >= 0) visit_overlaps(root_, box, visit);
    }

    bool has_overlap(const Box<double>& box) const { return root_ >= 0 && has_overlap_under(root_, box); }

    /// Appends the items that overlap `box` to `found`, and sorts that.
    template <class List>
    void find(const Box<double>& box, List& found) const {
        for_each_overlap(box, [&](int item) { found.push_back(item); });
        std::ranges::sort(found);
    }

    /// Visits the items that a ray meets within `reach`, roughly the nearest first. `visit` may shorten `reach`.
    template <class Visit>
    void for_each_on_ray(dvec3 origin, dvec3 direction, const double& reach, const Visit& visit) const {
        const Ray ray(origin, direction);
        if (root_ >= 0 && ray.entry(nodes_[root_].bounds) <= reach) visit_ray(root_, ray, reach, visit);
    }

private:
    struct Node {
        Box<double> bounds;
        int parent = -1;
        int height = 0;                ///< 0 for a leaf
        std::array<int, 2> children{}; ///< a leaf holds its item in the first
    };
    struct Ray {
        Ray(dvec3 from, dvec3 direction) : origin(from), rate(Box<double>::rate_of(direction)) {}

        /// Infinity for a miss.
        double entry(const Box<double>& box) const {
            const auto [enters, leaves] = box.cut_at_rate(origin, rate, HUGE_VAL);
            return enters <= leaves ? enters : HUGE_VAL;
        }

        dvec3 origin, rate;
    };
    struct Item {
        Box<double> box;
        int leaf = -1;
    };

    template <class Visit>
    void visit_overlaps(int number, const Box<double>& box, const Visit& visit) const {
        const Node& node = nodes_[number];
        if (node.height == 0) {
            if (items_[node.children[0]].box.overlaps(box)) visit(node.children[0]);
            return;
        }
        for (const int child : node.children) {
            if (nodes_[child].bounds.overlaps(box)) visit_overlaps(child, box, visit);
        }
    }

    template <class Visit>
    void visit_ray(int number, const Ray& ray, const double& reach, const Visit& visit) const {
        const Node& node = nodes_[number];
        if (node.height == 0) {
            if (ray.entry(items_[node.children[0]].box) <= reach) visit(node.children[0]);
            return;
        }
        const std::array entries = {ray.entry(nodes_[node.children[0]].bounds),
                                    ray.entry(nodes_[node.children[1]].bounds)};
        const int nearer = entries[1] < entries[0] ? 1 : 0;
        for (const int side : {nearer, 1 - nearer}) {
            if (entries[side] <= reach) visit_ray(node.children[side], ray, reach, visit);
        }
    }

    bool has_overlap_under(int number, const Box<double>& box) const;
    int add_node(const Node& node);
    int best_sibling(const Box<double>& bounds) const;
    /// Puts `replacement` where `node` hangs in the tree.
    void replace(int node, int replacement);
    void insert_leaf(int item, const Box<double>& bounds);
    void refit(int node);
    void rotate(int node);
    void refit_up_from(int node);

    std::vector<Node> nodes_;
    std::vector<int> free_nodes_;
    std::vector<Item> items_;
    int root_ = -1;
};

} // namespace ooze
