#include "soft/box_tree.h"

#include <algorithm>
#include <numeric>

namespace ooze::soft {

void BoxTree::split(std::span<int> items, std::span<const Box<double>> boxes) {
    nodes_.push_back({.skip = int(nodes_.size() + 2 * items.size() - 1), .item = items.size() == 1 ? items[0] : -1});
    if (items.size() == 1) return;
    Box<double> centers;
    for (const int item : items) centers.include(boxes[item].center());
    const dvec3 size = centers.size();
    const int axis = size.x == max_of(size) ? 0 : size.y == max_of(size) ? 1 : 2;
    const size_t half = items.size() / 2;
    std::ranges::nth_element(items, items.begin() + ptrdiff_t(half), {},
                             [&](int item) { return boxes[item].low[axis] + boxes[item].high[axis]; });
    split(items.first(half), boxes), split(items.subspan(half), boxes);
}

void BoxTree::update(std::span<const Box<double>> boxes) {
    constexpr int kUpdatesBetweenSplits = 20;
    if (--updates_left_ < 0 || nodes_.size() + 1 != 2 * boxes.size()) {
        std::vector<int> items(boxes.size());
        std::iota(items.begin(), items.end(), 0);
        nodes_.clear();
        if (!items.empty()) split(items, boxes);
        updates_left_ = kUpdatesBetweenSplits;
    }
    for (size_t i = nodes_.size(); i-- > 0;) {
        Node& node = nodes_[i];
        node.bounds = node.item >= 0 ? boxes[node.item] : nodes_[i + 1].bounds;
        if (node.item < 0) node.bounds.include(nodes_[nodes_[i + 1].skip].bounds);
    }
}

void BoxTree::find(const Box<double>& box, std::vector<int>& found) const {
    found.clear();
    for (int i = 0; i < int(nodes_.size());) {
        const Node& node = nodes_[i];
        const bool is_near = max_of(max(node.bounds.low - box.high, box.low - node.bounds.high)) <= 0;
        if (is_near && node.item >= 0) found.push_back(node.item);
        i = is_near ? i + 1 : node.skip;
    }
    std::ranges::sort(found);
}

} // namespace ooze::soft
