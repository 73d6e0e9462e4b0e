// A dynamic bounding volume hierarchy. Insertion follows the surface area heuristic, and tree rotations keep it tight
// (Kopta et al. 2012). A leaf is larger than its item, so an item that moves a little leaves the tree as it is.
#pragma once

#include <algorithm>
#include <array>

#include "core/containers.h"
#include "core/gaps.h"
#include "core/math.h"

namespace ooze {

/// Finds which of many boxes overlap a box or lie on a ray. Items are small integers, such as indices in a list. The
/// set of items found never depends on the tree's shape, but their order does.
class BoxTree {
public:
    /// Adds an item, or moves it.
    void set(int item, const Box<double>& box);
    /// Hides an item from queries; its leaf stays until close(). Does nothing for an item that is not in the tree.
    void remove(int item) {
        if (size_t(item) < items_.size()) items_[item].box = {};
    }
    /// Drops the items in the gaps, and renumbers the rest, from `first` on.
    void close(const Gaps& gaps, int first = 0);

    const Box<double>& box_of(int item) const { return items_[item].box; }
    /// The bounds of the items numbered below `end`. Takes linear time.
    Box<double> bounds(int end) const;
    size_t memory() const { return nodes_.capacity() * sizeof(Node) + items_.capacity() * sizeof(Item); }

    template <class Visit>
    void for_each_overlap(const Box<double>& box, const Visit& visit) const {
        any_overlap(root_, box, enclosing_float_box(box), [&](int item) {
            visit(item);
            return false;
        });
    }
    bool has_overlap(const Box<double>& box) const {
        return any_overlap(root_, box, enclosing_float_box(box), [](int) { return true; });
    }

    /// Appends the items that overlap `box` to `found`, and sorts `found`.
    template <class List>
    void find(const Box<double>& box, List& found) const {
        for_each_overlap(box, [&](int item) { found.push_back(item); });
        std::ranges::sort(found);
    }

    /// Visits the items that a ray meets within `reach`, roughly the nearest first. `visit` may shorten `reach`.
    template <class Visit>
    void for_each_on_ray(dvec3 origin, dvec3 direction, const double& reach, const Visit& visit) const {
        visit_ray(root_, {origin, Box<double>::inverse_direction_of(direction)}, reach, visit);
    }

private:
    /// A node's index, or for a leaf the bitwise complement of the item's number.
    using Child = int;
    static constexpr Child kNoChild = std::numeric_limits<int>::min();

    /// One cache line, with everything needed to choose between the two children.
    struct alignas(64) Node {
        std::array<Box<float>, 2> bounds;
        std::array<Child, 2> children;
        int parent;
        std::array<int16_t, 2> heights; ///< 0 for a leaf
    };
    struct Branch {
        Child child;
        Box<float> bounds;
        int height;
    };
    struct Item {
        Box<double> box;       ///< empty once the item is removed
        int parent = kNoChild; ///< -1 for the root, and kNoChild if the item has no leaf
    };
    struct Ray {
        /// The distance at which the ray enters the box, or infinity for a miss.
        double entry(const Box<double>& box) const {
            const auto [enters, leaves] = box.intersect_ray(origin, inverse_direction, HUGE_VAL);
            return enters <= leaves ? enters : HUGE_VAL;
        }

        dvec3 origin, inverse_direction;
    };

    /// Rounds a box outward to single precision.
    static Box<float> enclosing_float_box(const Box<double>& box) {
        constexpr double kRounding = 2e-7;
        constexpr double kMaxCoordinate = 1e15; // so that areas are finite
        return {clamp(box.low - abs(box.low) * kRounding, -kMaxCoordinate, kMaxCoordinate),
                clamp(box.high + abs(box.high) * kRounding, -kMaxCoordinate, kMaxCoordinate)};
    }

    template <class ShouldStop>
    bool any_overlap(Child child, const Box<double>& box, const Box<float>& float_box,
                     const ShouldStop& should_stop) const {
        if (child < 0) return child != kNoChild && items_[~child].box.overlaps(box) && should_stop(~child);
        const Node& node = nodes_[child];
        return (node.bounds[0].overlaps(float_box) && any_overlap(node.children[0], box, float_box, should_stop)) ||
               (node.bounds[1].overlaps(float_box) && any_overlap(node.children[1], box, float_box, should_stop));
    }

    template <class Visit>
    void visit_ray(Child child, const Ray& ray, const double& reach, const Visit& visit) const {
        if (child < 0) {
            if (child != kNoChild && !items_[~child].box.is_empty() && ray.entry(items_[~child].box) <= reach)
                visit(~child);
            return;
        }
        const Node& node = nodes_[child];
        const std::array entries = {ray.entry({node.bounds[0].low, node.bounds[0].high}),
                                    ray.entry({node.bounds[1].low, node.bounds[1].high})};
        const int nearer = entries[1] < entries[0] ? 1 : 0;
        for (const int side : {nearer, 1 - nearer}) {
            if (entries[side] <= reach) visit_ray(node.children[side], ray, reach, visit);
        }
    }

    int& parent_of(Child child) { return child < 0 ? items_[~child].parent : nodes_[child].parent; }
    int side_of(Child child, int parent) const { return nodes_[parent].children[1] == child ? 1 : 0; }
    Branch branch_at(int node, int side) const;
    Branch branch_of(int node) const;
    /// Makes a branch one child of a node, or the root if `node` is -1.
    void attach(int node, int side, const Branch& branch);
    int add_node();
    void insert_leaf(int item, const Box<float>& bounds);
    void unlink_leaf(int item);
    void rotate(int node);
    void refit_up_from(int node);

    Vector<Node> nodes_;
    Vector<Item> items_;
    Child root_ = kNoChild;
    Box<float> root_bounds_; ///< valid while the root is a leaf
    int first_free_ = -1;    ///< free nodes are linked through `parent`
};

} // namespace ooze
