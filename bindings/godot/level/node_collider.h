#pragma once

#include <list>

#include "device/shared_world.h"
#include "level/collision_exceptions.h"
#include "level/collision_source.h"

namespace godot {

/// The library's collider for one scene node, while the node has collision geometry.
class NodeCollider {
public:
    NodeCollider(SharedWorld& world, Variant node) : world_(world), node_(std::move(node)) {}
    NodeCollider(const NodeCollider&) = delete;
    NodeCollider& operator=(const NodeCollider&) = delete;
    ~NodeCollider();

    /// Recreates the collider if the node's geometry has changed, and returns whether it did. `slime_layers` are all
    /// the layers that slime is on.
    bool refresh(uint32_t slime_layers, CollisionExceptions& exceptions);
    /// Moves the collider to the node's pose over `seconds`, or teleports it if `seconds` is 0. Returns whether the
    /// node has moved.
    bool follow(double seconds);
    /// Applies to a rigid body the impulses that slime gave its collider.
    void apply_impulses();

    const Variant& node() const { return node_; }
    OozeColliderId collider() const { return collider_; }
    bool exists() const { return collider_.generation != 0; }
    bool is_rigid() const { return exists() && source_.mass > 0; }
    bool is_slow_to_refresh() const { return !source_.grid_library.is_null(); }
    /// The bounds stay when the collider goes, so that a node near slime is soon seen to come back.
    const GodotAabb& bounds() const { return bounds_; }
    bool has_existed() const { return bounds_.size != vec3(0); }
    float bounce() const { return source_.bounce; }

    bool is_stale = true; ///< a shape or mesh resource of the node has changed

private:
    void create();
    void destroy();
    void describe_mass(OozeColliderDef& def) const;
    /// The collider's global pose: the node's transform without scale, times the shape's offset.
    Transform3D pose() const { return Transform3D::of(last_transform_.rotation(), last_transform_.origin) * offset_; }
    void update_bounds();
    void send_surface_motion();

    SharedWorld& world_;
    Variant node_;
    CollisionSource source_;
    OozeColliderId collider_{};
    Transform3D last_transform_;
    Transform3D stretch_; ///< the node's scale and shear, which are baked into the collider's geometry
    Transform3D offset_;  ///< from the node's frame to the collider's
    GodotAabb bounds_;
    std::list<SignalConnection> change_connections_;
};

} // namespace godot
