#pragma once

#include <algorithm>

#include "core/containers.h"

namespace ooze {

/// How thoroughly unused assets are freed.
enum class Cleanup {
    kRoutine, ///< keeps a few assets for reuse, and compacts an array only once a third of it is unused
    kFull     ///< for a snapshot, which holds only what is in use
};

/// Removes the unused ranges of an array in which assets lie end to end.
class Compaction {
public:
    void keep(int first, int count) {
        kept_.push_back({first, count, 0});
        kept_count_ += count;
    }

    /// Returns whether `items` was compacted. Either way, new_index() is valid afterward.
    template <class T>
    bool apply(Vector<T>& items, Cleanup cleanup) {
        std::ranges::sort(kept_, {}, &Range::first);
        const bool is_due = items.size() > kept_count_ + (cleanup == Cleanup::kFull ? 0 : kept_count_ / 2);
        Vector<T> compacted;
        compacted.reserve(is_due ? kept_count_ : 0);
        for (Range& range : kept_) {
            range.new_first = is_due ? int(compacted.size()) : range.first;
            if (is_due) compacted.insert(compacted.end(), &items[range.first], &items[range.first] + range.count);
        }
        if (is_due) items = std::move(compacted);
        return is_due;
    }

    /// Maps an old index within a kept range to its new index. Returns 0 for an index before every kept range.
    int new_index(int index) const {
        const auto after = std::ranges::upper_bound(kept_, index, {}, &Range::first);
        return after == kept_.begin() ? 0 : index - after[-1].first + after[-1].new_first;
    }

private:
    struct Range {
        int first, count, new_first;
    };

    Vector<Range> kept_;
    size_t kept_count_ = 0;
};

} // namespace ooze
