#pragma once

#include <map>
#include <set>

#include "bind/variant.h"

namespace godot {

struct TransparentOrder {
    /// Whether slime is drawn after the objects, so that they show through it: if one is inside slime, or if one is
    /// behind slime and none is in front.
    bool is_slime_last = false;
    std::vector<GodotAabb> inside; ///< the bounds of those in slime
};

/// Tracks the scene's transparent objects, which Godot draws in one pass, either all before slime or all after it.
class TransparentObjects {
public:
    void add(const Variant& node);
    void remove(ObjectId node);
    /// Call once per frame.
    TransparentOrder order_for(std::span<const GodotAabb> slimes, vec3 eye);

private:
    void classify(ObjectId node);

    std::set<ObjectId> all_, transparent_;
    ObjectId last_classified_ = 0;
};

} // namespace godot
