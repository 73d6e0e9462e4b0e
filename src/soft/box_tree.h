#pragma once

#include <span>
#include <vector>

#include "core/math.h"

namespace ooze::soft {

/// Finds which of many boxes, of any sizes, overlap another.
class BoxTree {
public:
    /// Cheap while the boxes are the same ones, and have moved little.
    void update(std::span<const Box<double>> boxes);
    /// In rising order, so that nothing depends on the tree's shape.
    void find(const Box<double>& box, std::vector<int>& found) const;

private:
    /// Depth first. A leaf is followed by its `skip`.
    struct Node {
        Box<double> bounds;
        int skip, item;
    };

    void split(std::span<int> items, std::span<const Box<double>> boxes);

    std::vector<Node> nodes_;
    int updates_left_ = 0;
};

} // namespace ooze::soft
