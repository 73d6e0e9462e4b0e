#pragma once

#include <utility>

#include "core/containers.h"

namespace ooze {

/// Gives back the memory of a list that has become much shorter.
template <class List>
void trim_capacity(List& list) {
    if (list.size() < list.capacity() / 4) list.shrink_to_fit();
}

/// Deferred removal from a list. A gap is the entry of a removed item (a tombstone), so a removal takes constant time
/// and the list keeps its order. To close the gaps is to erase those entries, which takes one pass.
class Gaps {
public:
    /// `is_gap` has an entry for each item.
    explicit Gaps(const Vector<bool>& is_gap) : new_indices_(is_gap.size()) {
        for (size_t index = 0; index < is_gap.size(); ++index) new_indices_[index] = is_gap[index] ? -1 : kept_count_++;
    }

    int old_count() const { return int(new_indices_.size()); }
    /// An item's index after the gaps are closed, or -1 for a gap.
    int new_index(int index) const { return new_indices_[index]; }
    bool is_gap(int index) const { return new_indices_[index] < 0; }

    /// Erases the removed items from `list`, whose item `first` has index 0 here. The list may be shorter than
    /// old_count().
    template <class List>
    void erase_from(List& list, size_t first = 0) const {
        size_t end = first;
        for (size_t i = first; i < list.size(); ++i) {
            if (is_gap(int(i - first))) continue;
            if (end != i) list[end] = std::move(list[i]);
            ++end;
        }
        if (end < list.size()) list.erase(list.begin() + std::ptrdiff_t(end), list.end());
        trim_capacity(list);
    }

    /// Erases the removed items from each of several parallel lists.
    template <class... Lists>
    void close(Lists&... lists) const {
        (erase_from(lists), ...);
    }

private:
    Vector<int> new_indices_;
    int kept_count_ = 0;
};

} // namespace ooze
