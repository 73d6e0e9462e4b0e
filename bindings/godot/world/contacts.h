#pragma once

#include "world/body_node.h"

namespace godot {

/// An array of those objects that have not been freed.
Variant living_nodes(const auto& ids) {
    Variant all = Variant::array();
    for (const ObjectId id : ids) {
        if (const Variant node = Variant::object(id); !node.is_null()) all.call("push_back", node);
    }
    return all;
}

/// The nodes that one slime touches. Both the slime and a RigidBody3D that monitors contacts emit body_entered and
/// body_exited.
class Contacts {
public:
    static void declare_signals(ClassInfo& type);

    /// Each of these three emits last, since a handler may free the slime and this object with it.
    void add(const BodyNode& slime, const Variant& other);
    /// Call once per tick. The library reports no end of a touch, so a touch ends when the node is clear of the slime's
    /// bounds.
    void drop_ended(const BodyNode& slime, WorldInstance& world_instance);
    void drop_all(const BodyNode& slime);
    Variant nodes() const { return living_nodes(touched_); }

private:
    std::vector<ObjectId> touched_;
    int tick_count_ = 0;
};

} // namespace godot
