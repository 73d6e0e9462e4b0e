#include "geometry/box_tree.h"

#include <span>
#include <tuple>

namespace ooze {
namespace {

/// The most by which rotations let the heights of two siblings differ. It bounds the depth for any boxes.
constexpr int kMaxImbalance = 4;

double half_surface(const Box<double>& box) {
    const dvec3 size = box.size();
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

Box<double> united(Box<double> a, const Box<double>& b) {
    a.include(b);
    return a;
}

/// `box`, with room for it to go on for several steps as it came from `before`.
Box<double> with_room_to_move(const Box<double>& box, const Box<double>& before) {
    constexpr double kSteps = 8;
    constexpr double kMargin = 0.1; // of its size
    const double longest = 2 * max_of(box.size());
    const dvec3 ahead = clamp((box.center() - before.center()) * kSteps, -longest, longest);
    return {box.low - kMargin * box.size() + min(ahead, 0.0), box.high + kMargin * box.size() + max(ahead, 0.0)};
}

} // namespace

void BoxTree::set(int item, const Box<double>& box) {
    if (size_t(item) >= items_.size()) items_.resize(item + 1);
    const Box<double> before = std::exchange(items_[item].box, box);
    if (items_[item].leaf < 0) return insert_leaf(item, box);
    const Box<double>& leaf = nodes_[items_[item].leaf].bounds;
    if (leaf.contains(box) && max_of(leaf.size()) <= 4 * max_of(box.size())) return;
    remove(item);
    insert_leaf(item, with_room_to_move(box, before));
}

void BoxTree::remove(int item) {
    if (size_t(item) >= items_.size() || items_[item].leaf < 0) return;
    const int leaf = std::exchange(items_[item].leaf, -1);
    const int parent = nodes_[leaf].parent;
    free_nodes_.push_back(leaf);
    if (parent < 0) {
        root_ = -1;
        return;
    }
    const int sibling = nodes_[parent].children[nodes_[parent].children[0] == leaf ? 1 : 0];
    replace(parent, sibling);
    free_nodes_.push_back(parent);
    refit_up_from(nodes_[sibling].parent);
}

void BoxTree::close(const Gaps& gaps, int first) {
    items_.resize(first + gaps.old_count());
    gaps.close_in(items_, first);
    // A tree that is mostly free nodes is built again, to give their memory back.
    const bool rebuilds = free_nodes_.size() > nodes_.size() * 3 / 4;
    if (rebuilds) {
        nodes_ = std::vector<Node>();
        free_nodes_ = std::vector<int>();
        root_ = -1;
    }
    for (int item = 0; item < int(items_.size()); ++item) {
        if (items_[item].leaf < 0) continue;
        if (rebuilds)
            insert_leaf(item, items_[item].box);
        else
            nodes_[items_[item].leaf].children[0] = item;
    }
}

Box<double> BoxTree::bounds(int end) const {
    Box<double> all;
    for (const Item& item : std::span(items_).first(min(size_t(end), items_.size()))) {
        if (item.leaf >= 0) all.include(item.box);
    }
    return all;
}

bool BoxTree::has_overlap_under(int number, const Box<double>& box) const {
    const Node& node = nodes_[number];
    if (node.height == 0) return items_[node.children[0]].box.overlaps(box);
    return node.bounds.overlaps(box) &&
           (has_overlap_under(node.children[0], box) || has_overlap_under(node.children[1], box));
}

int BoxTree::add_node(const Node& node) {
    if (free_nodes_.empty()) {
        nodes_.push_back(node);
        // So that moving an item never allocates.
        free_nodes_.reserve(nodes_.capacity());
        return int(nodes_.size()) - 1;
    }
    const int number = free_nodes_.back();
    free_nodes_.pop_back();
    nodes_[number] = node;
    return number;
}

int BoxTree::best_sibling(const Box<double>& bounds) const {
    int number = root_;
    while (nodes_[number].height > 0) {
        const Node& node = nodes_[number];
        // The surface that a branch gains. Of two that gain none, the smaller is the better.
        const auto cost_of = [&](int child) {
            const Node& branch = nodes_[child];
            const double own = half_surface(branch.bounds);
            const double joined = half_surface(united(branch.bounds, bounds));
            return std::tuple(joined - (branch.height > 0 ? own : 0), own, branch.height);
        };
        const auto costs = std::array{cost_of(node.children[0]), cost_of(node.children[1])};
        const int side = costs[1] < costs[0] ? 1 : 0;
        if (node.height <= kMaxImbalance && half_surface(node.bounds) < std::get<0>(costs[side])) break;
        number = node.children[side];
    }
    return number;
}

void BoxTree::replace(int node, int replacement) {
    const int parent = nodes_[replacement].parent = nodes_[node].parent;
    if (parent < 0)
        root_ = replacement;
    else
        std::ranges::replace(nodes_[parent].children, node, replacement);
}

void BoxTree::insert_leaf(int item, const Box<double>& bounds) {
    const int leaf = items_[item].leaf = add_node({.bounds = bounds, .children = {item, -1}});
    if (root_ < 0) {
        root_ = leaf;
        return;
    }
    const int sibling = best_sibling(bounds);
    const int parent = add_node({.children = {sibling, leaf}});
    replace(sibling, parent);
    nodes_[sibling].parent = nodes_[leaf].parent = parent;
    refit_up_from(parent);
}

void BoxTree::refit(int node) {
    const Node& first = nodes_[nodes_[node].children[0]];
    const Node& second = nodes_[nodes_[node].children[1]];
    nodes_[node].bounds = united(first.bounds, second.bounds);
    nodes_[node].height = 1 + max(first.height, second.height);
}

// Swaps a child with one of the other child's children, if that restores the balance or else saves surface.
void BoxTree::rotate(int node) {
    const auto excess = [](int a, int b) { return max(abs(a - b) - kMaxImbalance, 0); };
    const std::array<int, 2> children = nodes_[node].children;
    std::pair<int, double> best = {excess(nodes_[children[0]].height, nodes_[children[1]].height), 0};
    int best_side = -1;
    int best_grandchild = 0;
    for (int side = 0; side < 2; ++side) {
        const Node& sinking = nodes_[children[1 - side]];
        const Node& branch = nodes_[children[side]];
        for (int grandchild = 0; grandchild < 2 && branch.height > 0; ++grandchild) {
            const Node& rising = nodes_[branch.children[grandchild]];
            const Node& staying = nodes_[branch.children[1 - grandchild]];
            const std::pair<int, double> cost = {
                excess(sinking.height, staying.height) + excess(rising.height, 1 + max(sinking.height, staying.height)),
                half_surface(united(sinking.bounds, staying.bounds)) - half_surface(branch.bounds)};
            if (cost >= best) continue;
            best = cost;
            best_side = side;
            best_grandchild = grandchild;
        }
    }
    if (best_side < 0) return;
    const int branch = children[best_side];
    int& upper = nodes_[node].children[1 - best_side];
    int& lower = nodes_[branch].children[best_grandchild];
    std::swap(upper, lower);
    nodes_[upper].parent = node;
    nodes_[lower].parent = branch;
    refit(branch);
}

void BoxTree::refit_up_from(int node) {
    for (; node >= 0; node = nodes_[node].parent) {
        rotate(node);
        refit(node);
    }
}

} // namespace ooze
