#pragma once

#include <utility>

#include "core/containers.h"

namespace ooze {

/// Gives back the memory of a list that has become much shorter.
template <class List>
void trim_capacity(List& list) {
    if (list.size() < list.capacity() / 4) list.shrink_to_fit();
}

/// The places in a list whose items were removed. A removal only marks its place, so that it takes constant time and
/// the list keeps its order. Closing all gaps then takes one pass.
class Gaps {
public:
    /// `is_gap` has an entry for each item.
    explicit Gaps(const Vector<bool>& is_gap) : new_places_(is_gap.size()) {
        for (size_t place = 0; place < is_gap.size(); ++place) new_places_[place] = is_gap[place] ? -1 : kept_++;
    }

    int old_count() const { return int(new_places_.size()); }
    /// -1 for a gap.
    int new_place(int place) const { return new_places_[place]; }
    bool is_gap(int place) const { return new_places_[place] < 0; }

    /// Closes the gaps of a list whose place 0 is its item `first`. The list may have fewer items than there are
    /// places.
    template <class List>
    void close_in(List& list, size_t first = 0) const {
        size_t end = first;
        for (size_t i = first; i < list.size(); ++i) {
            if (is_gap(int(i - first))) continue;
            if (end != i) list[end] = std::move(list[i]);
            ++end;
        }
        if (end < list.size()) list.erase(list.begin() + std::ptrdiff_t(end), list.end());
        trim_capacity(list);
    }

    template <class... Lists>
    void close(Lists&... lists) const {
        (close_in(lists), ...);
    }

private:
    Vector<int> new_places_;
    int kept_ = 0;
};

} // namespace ooze
