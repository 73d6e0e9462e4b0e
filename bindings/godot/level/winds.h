#pragma once

#include <set>

#include "bind/variant.h"

namespace godot {

/// The Area3Ds of a world that blow.
class Winds {
public:
    void add(const Variant& node);
    void remove(ObjectId node);
    /// Call once per tick. Godot does not signal a change of wind, so one area is polled each time.
    void poll();
    /// In newtons, as on a ball that is a SoftBody3D.
    vec3 force_on(const Variant& slime, const GodotAabb& bounds) const;

private:
    void check(ObjectId area);

    std::set<ObjectId> areas_, blowing_;
    ObjectId last_polled_ = 0;
};

} // namespace godot
