#include "level/level_mirror.h"

#include <algorithm>

namespace godot {
namespace {

constexpr float kNearDistance = 1; // m from slime
constexpr uint64_t kTicksPerNearRefresh = 4;
constexpr uint64_t kTicksPerFarPoll = 16;
constexpr uint64_t kFarRefreshesPerTick = 4;

} // namespace

void LevelMirror::add(const Variant& node) {
    if (may_collide(node)) {
        colliders_.try_emplace(node.id(), world_, node);
        dirty_nodes_.push_back(node.id());
    }
}

void LevelMirror::mark_dirty(ObjectId node) {
    if (colliders_.contains(node)) dirty_nodes_.push_back(node);
}

void LevelMirror::refresh_dirty() {
    std::ranges::sort(dirty_nodes_);
    dirty_nodes_.erase(std::unique(dirty_nodes_.begin(), dirty_nodes_.end()), dirty_nodes_.end());
    for (const ObjectId node : std::exchange(dirty_nodes_, {})) {
        if (const auto found = colliders_.find(node); found != colliders_.end())
            revision_ += int(found->second.refresh());
    }
}

void LevelMirror::follow(std::span<const GodotAabb> slimes, double seconds) {
    const uint64_t ticks_per_far_refresh = std::max(kTicksPerFarPoll, colliders_.size() / kFarRefreshesPerTick);
    rigid_nodes_.clear();
    for (uint64_t phase = ++tick_count_; auto& entry : colliders_) {
        NodeCollider& node_collider = entry.second;
        ++phase;
        const GodotAabb reach = node_collider.bounds().grown(kNearDistance);
        const bool is_near = node_collider.exists() &&
                             std::ranges::any_of(slimes, [&](const GodotAabb& slime) { return slime.touches(reach); });
        const uint64_t period = !is_near                             ? ticks_per_far_refresh
                                : node_collider.is_slow_to_refresh() ? kTicksPerFarPoll
                                                                     : kTicksPerNearRefresh;
        if (node_collider.is_stale || phase % period == 0) revision_ += int(node_collider.refresh());
        if (!node_collider.exists()) continue;
        // A thrown rigid body may arrive from far away within a few ticks.
        if (is_near || node_collider.is_rigid() || phase % kTicksPerFarPoll == 0) {
            guarded([&] { node_collider.follow(is_near || node_collider.is_rigid() ? seconds : 0); });
        }
        if (node_collider.is_rigid()) rigid_nodes_.push_back(entry.first);
    }
}

void LevelMirror::apply_impulses() {
    for (const ObjectId node : rigid_nodes_) {
        if (const auto found = colliders_.find(node); found != colliders_.end() && found->second.is_rigid())
            found->second.apply_impulses();
    }
}

Variant LevelMirror::node_of(OozeColliderId collider) const {
    for (const auto& [node, node_collider] : colliders_) {
        if (node_collider.exists() && node_collider.collider().index == collider.index &&
            node_collider.collider().generation == collider.generation)
            return node_collider.node();
    }
    return {};
}

OozeColliderId LevelMirror::collider_of(ObjectId node) const {
    const auto found = colliders_.find(node);
    return found != colliders_.end() ? found->second.collider() : OozeColliderId{};
}

int LevelMirror::collider_count() const {
    return int(std::ranges::count_if(colliders_, [](const auto& entry) { return entry.second.exists(); }));
}

} // namespace godot
