// What the keepers of each kind of body share, to take on an edited scene.
#pragma once

#include <algorithm>

#include "stage/errors.h"

namespace stage {

using KeyNames = std::initializer_list<std::string_view>;

inline bool changes_any(const Source& before, const Source& after, KeyNames keys) {
    return std::ranges::any_of(before.changes_to(after),
                               [&](const auto& key) { return std::ranges::count(keys, key) > 0; });
}

inline bool changes_only(const Source& before, const Source& after, KeyNames keys) {
    return std::ranges::all_of(before.changes_to(after),
                               [&](const auto& key) { return std::ranges::count(keys, key) > 0; });
}

/// A body that is made anew takes the old one's place, unless the edit was about where it starts.
inline bool keeps_its_place(const Source& before, const Source& after) {
    return !changes_any(before, after,
                        {"name", "position", "rotation", "velocity", "spin", "facing", "hinge", "goo", "pins", "copies",
                         "spacing", "jumble"});
}

/// Calls `retire` for each body of `before` that has gone or is not the same, and then `create` for each of `after`
/// that is new or is not the same. Bodies are matched by their numbers.
template <class Body>
void replace_changed(const std::vector<Body>& before, const std::vector<Body>& after, const auto& is_same,
                     const auto& retire, const auto& create) {
    std::vector<bool> stays(after.size());
    for (size_t i = 0; i < before.size(); ++i) {
        if (i < after.size() && is_same(before[i], after[i]))
            stays[i] = true;
        else
            retire(i);
    }
    for (size_t i = 0; i < after.size(); ++i) {
        if (!stays[i]) create(i);
    }
}

} // namespace stage
