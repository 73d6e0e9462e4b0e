#pragma once

#include <map>

#include "level/solid.h"

namespace godot {

/// Keeps the library's colliders like the scene's nodes. Godot tells of few changes, so it looks: at what is near slime
/// in every tick, and at the rest in turns.
class Level {
public:
    explicit Level(World& world) : world_(world) {}

    void add(const Value& node);
    void remove(ObjectId node) { solids_.erase(node); }
    /// Its children have changed.
    void doubt(ObjectId node);
    /// Brings in what is new.
    void settle();
    void follow(std::span<const Aabb> slimes, double seconds);
    void push_back();

    /// Null for none.
    Value node_of(OozeColliderId collider) const;
    /// Zero for none.
    OozeColliderId collider_of(ObjectId node) const;
    bool empty() const { return solids_.empty(); }
    int collider_count() const;
    /// Rises when a collider is made or destroyed.
    int revision() const { return revision_; }

private:
    World& world_;
    std::map<ObjectId, Solid> solids_;
    std::vector<ObjectId> doubted_, rigid_;
    uint64_t ticks_ = 0;
    int revision_ = 0;
};

} // namespace godot
