// Helpers that every kind of body uses to apply an edited scene.
#pragma once

#include <algorithm>

#include "stage/errors.h"

namespace stage {

using KeyNames = std::initializer_list<std::string_view>;

inline bool changes_any(const TableSource& before, const TableSource& after, KeyNames keys) {
    return std::ranges::any_of(before.changes_to(after),
                               [&](const auto& key) { return std::ranges::count(keys, key) > 0; });
}

inline bool changes_only(const TableSource& before, const TableSource& after, KeyNames keys) {
    return std::ranges::all_of(before.changes_to(after),
                               [&](const auto& key) { return std::ranges::count(keys, key) > 0; });
}

/// Whether a recreated body keeps the old body's pose: true unless the edit changed where the body starts.
inline bool keeps_pose(const TableSource& before, const TableSource& after) {
    return !changes_any(before, after,
                        {"name", "position", "rotation", "velocity", "spin", "facing", "hinge", "goo", "pins", "copies",
                         "spacing", "jumble"});
}

/// Calls `destroy` for each body of `before` that was removed or changed, and then `create` for each body of `after`
/// that is new or changed. Bodies are matched by index.
template <class Body>
void replace_changed(const std::vector<Body>& before, const std::vector<Body>& after, const auto& is_same,
                     const auto& destroy, const auto& create) {
    std::vector<bool> stays(after.size());
    for (size_t i = 0; i < before.size(); ++i) {
        if (i < after.size() && is_same(before[i], after[i]))
            stays[i] = true;
        else
            destroy(i);
    }
    for (size_t i = 0; i < after.size(); ++i) {
        if (!stays[i]) create(i);
    }
}

} // namespace stage
