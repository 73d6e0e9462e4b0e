#pragma once

#include <list>

#include "world/body_node.h"

namespace godot {

/// Gives a slime CollisionObject3D's mouse signals. Godot picks only its own nodes, so while one of the signals is
/// connected the slime has an internal Area3D that passes them on.
class MousePicking {
public:
    static void declare(ClassInfo& type);

    /// Call once per tick.
    void update(const BodyNode& slime);
    void stop();

private:
    Variant area_, shape_;
    std::list<SignalConnection> connections_;
    int tick_count_ = 0;
};

} // namespace godot
