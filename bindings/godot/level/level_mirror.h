#pragma once

#include <map>

#include "level/node_collider.h"

namespace godot {

/// Keeps the library's colliders in step with the scene's nodes. Godot signals few changes, so nodes are polled:
/// often near slime, and round-robin elsewhere.
class LevelMirror {
public:
    explicit LevelMirror(SharedWorld& world) : world_(world) {}

    void add(const Variant& node);
    void remove(ObjectId node) { colliders_.erase(node); }
    /// Call when a node's children have changed.
    void mark_dirty(ObjectId node);
    /// Refreshes the colliders of new and dirty nodes.
    void refresh_dirty();
    /// Call once per tick of `seconds`. Polls the nodes that are due, and moves their colliders to the nodes' poses.
    void follow(std::span<const GodotAabb> slimes, double seconds);
    /// Gives each RigidBody3D the impulses that slime gave its collider.
    void apply_impulses();

    /// The node that owns a collider, or null.
    Variant node_of(OozeColliderId collider) const;
    /// A node's collider, or a zero id.
    OozeColliderId collider_of(ObjectId node) const;
    bool empty() const { return colliders_.empty(); }
    int collider_count() const;
    /// Rises when a collider is made or destroyed.
    int revision() const { return revision_; }

private:
    SharedWorld& world_;
    std::map<ObjectId, NodeCollider> colliders_;
    std::vector<ObjectId> dirty_nodes_, rigid_nodes_;
    uint64_t tick_count_ = 0;
    int revision_ = 0;
};

} // namespace godot
