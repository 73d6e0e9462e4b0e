#pragma once

#include <map>
#include <unordered_map>

#include "level/node_collider.h"

namespace godot {

/// Keeps the library's colliders in step with the scene's nodes. Godot signals few changes, so nodes are polled: those
/// that move or are near slime often, and a fixed number of the rest in each tick.
class LevelMirror {
public:
    LevelMirror(SharedWorld& world, Rid space) : world_(world), space_(space) {}

    void add(const Variant& node);
    void remove(ObjectId node);
    void clear();
    /// Call when a node's children have changed.
    void mark_dirty(ObjectId node);
    /// Refreshes the colliders of new and dirty nodes.
    void refresh_dirty();
    /// Call once per tick of `seconds`. Polls the nodes that are due, and moves their colliders to the nodes' poses.
    void follow(std::span<const GodotAabb> slimes, uint32_t slime_layers, double seconds);
    /// Gives each RigidBody3D the impulses that slime gave its collider.
    void apply_impulses();

    /// The node that owns a collider, or null.
    Variant node_of(OozeColliderId collider) const;
    /// Null for a node that slime never collides with.
    const NodeCollider* find(ObjectId node) const;
    bool empty() const { return colliders_.empty(); }
    int collider_count() const { return int(node_of_collider_.size()); }
    /// Rises when a collider is made or destroyed.
    int revision() const { return revision_; }

    CollisionExceptions exceptions; ///< after a change, mark the other node dirty

private:
    struct WatchedNode {
        NodeCollider* collider;
        bool is_mover;
        uint64_t last_moved = 0; ///< the tick
    };

    void refresh(NodeCollider& node_collider);
    WatchedNode* watch(ObjectId node);
    /// Watches the nodes around a slime, by the library's colliders and by Godot's own bodies.
    void watch_around(const GodotAabb& slime);
    void poll_some_of_all();

    SharedWorld& world_;
    Rid space_;
    std::map<ObjectId, NodeCollider> colliders_;
    std::unordered_map<uint64_t, ObjectId> node_of_collider_; ///< by packed id
    std::map<ObjectId, WatchedNode> watched_;
    std::vector<GodotAabb> surveyed_; ///< for each slime, the box in which it may stay until it is surveyed again
    std::vector<ObjectId> dirty_nodes_;
    ObjectId last_followed_ = 0, last_refreshed_ = 0; ///< where poll_some_of_all() stopped
    Variant query_, query_box_;
    uint32_t slime_layers_ = 0;
    uint64_t tick_count_ = 0;
    int revision_ = 0;
};

} // namespace godot
