#pragma once

#include <list>

#include "device/world.h"
#include "level/outline.h"

namespace godot {

/// The library's collider for one node, if that is solid at present.
class Solid {
public:
    Solid(World& world, Value node) : world_(world), node_(std::move(node)) {}
    Solid(const Solid&) = delete;
    Solid& operator=(const Solid&) = delete;
    ~Solid();

    /// Makes the collider anew if the node's form has changed, and says so.
    bool review();
    /// Takes the node's pose: in this time, or at once if it is 0.
    void follow(double seconds);
    /// Gives a rigid body what slime gave its collider.
    void push_back();

    const Value& node() const { return node_; }
    OozeColliderId collider() const { return collider_; }
    bool exists() const { return collider_.generation != 0; }
    bool is_rigid() const { return exists() && outline_.mass > 0; }
    bool is_slow_to_review() const { return !outline_.grid_library.is_null(); }
    const Aabb& bounds() const { return bounds_; }

    bool is_stale = true; ///< something that it is made of has changed

private:
    void create();
    void destroy();
    void describe_mass(OozeColliderDef& def) const;
    /// Of the collider, which is a rigid part of the node's.
    Transform3D pose() const { return Transform3D::of(placed_.rotation(), placed_.origin) * offset_; }
    void measure();

    World& world_;
    Value node_;
    Outline outline_;
    OozeColliderId collider_{};
    Transform3D placed_, stretch_, offset_;
    Aabb bounds_;
    std::list<Connection> watches_;
};

} // namespace godot
