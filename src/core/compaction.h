#pragma once

#include <algorithm>

#include "core/containers.h"

namespace ooze {

/// How thoroughly unused assets are freed.
enum class Cleanup {
    kRoutine, ///< a few stay in case they are wanted again, and an array is compacted only once a third of it is unused
    kFull     ///< for a snapshot, which holds only what is in use
};

/// Closes the unused stretches of an array in which assets lie end to end.
class Compaction {
public:
    void keep(int first, int count) {
        kept_.push_back({first, count, 0});
        kept_count_ += count;
    }

    /// Returns whether it moved anything or shortened the array. Either way, new_place() is then right.
    template <class T>
    bool apply(Vector<T>& items, Cleanup cleanup) {
        std::ranges::sort(kept_, {}, &Stretch::first);
        const bool is_due = items.size() > kept_count_ + (cleanup == Cleanup::kFull ? 0 : kept_count_ / 2);
        Vector<T> compacted;
        compacted.reserve(is_due ? kept_count_ : 0);
        for (Stretch& stretch : kept_) {
            stretch.new_first = is_due ? int(compacted.size()) : stretch.first;
            if (is_due) compacted.insert(compacted.end(), &items[stretch.first], &items[stretch.first] + stretch.count);
        }
        if (is_due) items = std::move(compacted);
        return is_due;
    }

    /// Of a place in a stretch that was kept, or 0 if it lay before them all.
    int new_place(int place) const {
        const auto after = std::ranges::upper_bound(kept_, place, {}, &Stretch::first);
        return after == kept_.begin() ? 0 : place - after[-1].first + after[-1].new_first;
    }

private:
    struct Stretch {
        int first, count, new_first;
    };

    Vector<Stretch> kept_;
    size_t kept_count_ = 0;
};

} // namespace ooze
