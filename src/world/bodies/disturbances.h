#pragma once

#include "core/archive.h"
#include "geometry/box_tree.h"

namespace ooze {

/// The regions where something has recently appeared or vanished. Goo near such a region may not sleep.
class Disturbances {
public:
    void add(const Box<double>& box) {
        constexpr int kLastingSteps = 12; // long enough for goo that lost its support to be seen falling
        tree_.set(int(boxes_.size()), box);
        boxes_.push_back(box);
        steps_left_.push_back(kLastingSteps);
    }

    /// Call after each step.
    void age() {
        for (int& left : steps_left_) --left;
        if (steps_left_.empty() || steps_left_.front() > 0) return;
        Vector<bool> is_over;
        for (const int left : steps_left_) {
            if (left <= 0) tree_.remove(int(is_over.size()));
            is_over.push_back(left <= 0);
        }
        const Gaps gaps(is_over);
        gaps.close(boxes_, steps_left_);
        tree_.close(gaps);
    }

    const BoxTree& tree() const { return tree_; }

    void serialize(Archive& archive) {
        archive("boxes", boxes_);
        archive("steps_left", steps_left_);
        archive.expect(boxes_.size() == steps_left_.size());
        for (int i = 0; archive.is_loading() && i < int(boxes_.size()); ++i) tree_.set(i, boxes_[i]);
    }

private:
    Vector<Box<double>> boxes_; ///< oldest first
    Vector<int> steps_left_;
    BoxTree tree_;
};

} // namespace ooze
