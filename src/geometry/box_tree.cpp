#include "geometry/box_tree.h"

#include <span>
#include <tuple>

namespace ooze {
namespace {

/// The largest height difference between siblings that rotations allow, which bounds the tree's depth for any boxes.
constexpr int kMaxImbalance = 3;

float half_surface_area(const Box<float>& box) {
    const vec3 size = box.size();
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

Box<float> union_of(Box<float> a, const Box<float>& b) {
    a.include(b);
    return a;
}

/// Enlarges `box` so that it can keep moving for several steps as it moved from `before`.
Box<double> fattened(const Box<double>& box, const Box<double>& before) {
    constexpr double kSteps = 8;
    constexpr double kMargin = 0.15; // fraction of the box's size
    const double longest = 2 * max_of(box.size());
    const dvec3 ahead =
        before.is_empty() ? dvec3(0) : clamp((box.center() - before.center()) * kSteps, -longest, longest);
    return {box.low - kMargin * box.size() + min(ahead, 0.0), box.high + kMargin * box.size() + max(ahead, 0.0)};
}

} // namespace

void BoxTree::set(int item, const Box<double>& box) {
    if (size_t(item) >= items_.size()) items_.resize(item + 1);
    const Box<double> before = std::exchange(items_[item].box, box);
    const int parent = items_[item].parent;
    const Box<float> float_box = enclosing_float_box(box);
    if (parent == kNoChild) return insert_leaf(item, float_box);
    const Box<float>& leaf = parent < 0 ? root_bounds_ : nodes_[parent].bounds[side_of(~item, parent)];
    const Box<float> fat = enclosing_float_box(fattened(box, before));
    // A leaf that was stretched for a fast item shrinks once the item is slow.
    if (leaf.contains(float_box) && max_of(leaf.size()) <= 1.5f * max_of(fat.size())) return;
    unlink_leaf(item);
    insert_leaf(item, fat);
}

void BoxTree::close(const Gaps& gaps, int first) {
    const int end = first + gaps.old_count();
    items_.resize(max(items_.size(), size_t(end)));
    const auto is_dropped = [&](int item) { return item >= end || (item >= first && gaps.is_gap(item - first)); };
    size_t kept = 0;
    for (int item = 0; item < int(items_.size()); ++item) kept += is_dropped(item) ? 0 : 1;
    // A tree that would be mostly free nodes is rebuilt, to release their memory.
    const bool rebuilds = kept < nodes_.size() / 4;
    for (int item = 0; item < int(items_.size()) && !rebuilds; ++item) {
        if (is_dropped(item) && items_[item].parent != kNoChild) unlink_leaf(item);
    }
    for (int item = first; item < end && !rebuilds; ++item) {
        const int parent = items_[item].parent;
        if (parent == kNoChild) continue;
        // Item numbers only decrease and are visited in rising order, so a new number is never mistaken for an old one.
        (parent < 0 ? root_ : nodes_[parent].children[side_of(~item, parent)]) =
            ~(first + gaps.new_index(item - first));
    }
    items_.resize(end);
    gaps.erase_from(items_, first);
    if (!rebuilds) return;
    const Vector<Item> items = std::move(items_);
    *this = {};
    for (int item = 0; item < int(items.size()); ++item) {
        if (!items[item].box.is_empty()) set(item, items[item].box);
    }
}

Box<double> BoxTree::bounds(int end) const {
    Box<double> all;
    for (const Item& item : std::span(items_).first(min(size_t(end), items_.size()))) all.include(item.box);
    return all;
}

BoxTree::Branch BoxTree::branch_at(int node, int side) const {
    return {nodes_[node].children[side], nodes_[node].bounds[side], nodes_[node].heights[side]};
}

BoxTree::Branch BoxTree::branch_of(int node) const {
    const Node& own = nodes_[node];
    return {node, union_of(own.bounds[0], own.bounds[1]), 1 + max(own.heights[0], own.heights[1])};
}

void BoxTree::attach(int node, int side, const Branch& branch) {
    parent_of(branch.child) = node;
    if (node < 0) {
        root_ = branch.child;
        root_bounds_ = branch.bounds;
        return;
    }
    nodes_[node].children[side] = branch.child;
    nodes_[node].bounds[side] = branch.bounds;
    nodes_[node].heights[side] = int16_t(branch.height);
}

int BoxTree::add_node() {
    if (first_free_ >= 0) return std::exchange(first_free_, nodes_[first_free_].parent);
    nodes_.emplace_back();
    return int(nodes_.size()) - 1;
}

void BoxTree::insert_leaf(int item, const Box<float>& bounds) {
    const Branch leaf = {~item, bounds, 0};
    if (root_ == kNoChild) return attach(-1, 0, leaf);
    int above = -1;
    int side = 0;
    Branch sibling = root_ < 0 ? Branch{root_, root_bounds_, 0} : branch_of(root_);
    while (sibling.child >= 0) {
        const Node& node = nodes_[sibling.child];
        // The cost is the surface area that a branch gains. If neither branch gains any, the smaller one wins.
        const auto cost_of = [&](int choice) {
            const float own = half_surface_area(node.bounds[choice]);
            const float joined = half_surface_area(union_of(node.bounds[choice], bounds));
            return std::tuple(joined - (node.heights[choice] > 0 ? own : 0), own, node.heights[choice]);
        };
        const std::array costs = {cost_of(0), cost_of(1)};
        const int choice = costs[1] < costs[0] ? 1 : 0;
        if (sibling.height <= kMaxImbalance && half_surface_area(sibling.bounds) < std::get<0>(costs[choice])) break;
        above = sibling.child;
        side = choice;
        sibling = branch_at(above, side);
    }
    const int parent = add_node();
    attach(parent, 0, sibling);
    attach(parent, 1, leaf);
    attach(above, side, branch_of(parent));
    refit_up_from(above);
}

void BoxTree::unlink_leaf(int item) {
    const int parent = std::exchange(items_[item].parent, kNoChild);
    if (parent < 0) {
        root_ = kNoChild;
        return;
    }
    const int above = nodes_[parent].parent;
    attach(above, above < 0 ? 0 : side_of(parent, above), branch_at(parent, 1 - side_of(~item, parent)));
    nodes_[parent].parent = std::exchange(first_free_, parent);
    refit_up_from(above);
}

// Swaps a child with one of its sibling's children, if the swap restores the balance or reduces surface area.
void BoxTree::rotate(int number) {
    const auto excess = [](int a, int b) { return max(abs(a - b) - kMaxImbalance, 0); };
    const Node& node = nodes_[number];
    std::pair<int, float> best_cost = {excess(node.heights[0], node.heights[1]), 0};
    int best_side = -1;
    int best_rising = 0;
    for (int side = 0; side < 2; ++side) {
        for (int rising = 0; rising < 2 && node.heights[side] > 0; ++rising) {
            const Node& lower = nodes_[node.children[side]];
            const int sinking_height = node.heights[1 - side];
            const int staying_height = lower.heights[1 - rising];
            const std::pair<int, float> cost = {
                excess(sinking_height, staying_height) +
                    excess(lower.heights[rising], 1 + max(sinking_height, staying_height)),
                half_surface_area(union_of(node.bounds[1 - side], lower.bounds[1 - rising])) -
                    half_surface_area(node.bounds[side])};
            if (cost >= best_cost) continue;
            best_cost = cost;
            best_side = side;
            best_rising = rising;
        }
    }
    if (best_side < 0) return;
    const int lower = node.children[best_side];
    const Branch sinking = branch_at(number, 1 - best_side);
    attach(number, 1 - best_side, branch_at(lower, best_rising));
    attach(lower, best_rising, sinking);
    attach(number, best_side, branch_of(lower));
}

void BoxTree::refit_up_from(int node) {
    while (node >= 0) {
        rotate(node);
        const int parent = nodes_[node].parent;
        if (parent < 0) return;
        const int side = side_of(node, parent);
        const Branch whole = branch_of(node);
        if (whole.bounds == nodes_[parent].bounds[side] && whole.height == nodes_[parent].heights[side]) return;
        attach(parent, side, whole);
        node = parent;
    }
}

} // namespace ooze
