#include "level/level_mirror.h"

#include <algorithm>

namespace godot {
namespace {

constexpr float kNearDistance = 1, kSurveyMargin = 1.5f; // m from slime
constexpr uint64_t kTicksPerNearRefresh = 8, kTicksPerSlowRefresh = 16, kTicksPerSurvey = 8, kTicksUntilStill = 120;
constexpr size_t kFarMovesPerTick = 4;

} // namespace

void LevelMirror::add(const Variant& node) {
    if (!may_collide(node)) return;
    colliders_.try_emplace(node.id(), world_, node);
    dirty_nodes_.push_back(node.id());
    if (is_mover(node)) watch(node.id())->is_mover = true;
}

void LevelMirror::remove(ObjectId node) {
    const auto found = colliders_.find(node);
    if (found == colliders_.end()) return;
    node_of_collider_.erase(packed_id(found->second.collider()));
    watched_.erase(node);
    colliders_.erase(found);
}

void LevelMirror::clear() {
    while (!colliders_.empty()) remove(colliders_.begin()->first);
}

void LevelMirror::mark_dirty(ObjectId node) {
    if (colliders_.contains(node)) dirty_nodes_.push_back(node);
}

void LevelMirror::refresh(NodeCollider& node_collider) {
    const uint64_t before = packed_id(node_collider.collider());
    if (!node_collider.refresh(slime_layers_, exceptions)) return;
    ++revision_;
    node_of_collider_.erase(before);
    if (node_collider.exists()) node_of_collider_[packed_id(node_collider.collider())] = node_collider.node().id();
}

void LevelMirror::refresh_dirty() {
    std::ranges::sort(dirty_nodes_);
    dirty_nodes_.erase(std::unique(dirty_nodes_.begin(), dirty_nodes_.end()), dirty_nodes_.end());
    for (const ObjectId node : std::exchange(dirty_nodes_, {})) {
        const auto found = colliders_.find(node);
        if (found == colliders_.end()) continue;
        refresh(found->second);
        watch(node);
    }
}

LevelMirror::WatchedNode* LevelMirror::watch(ObjectId node) {
    const auto found = colliders_.find(node);
    return found != colliders_.end() ? &watched_.try_emplace(node, WatchedNode{&found->second, false}).first->second
                                     : nullptr;
}

void LevelMirror::watch_around(const GodotAabb& slime) {
    constexpr int kMaxBodies = 64;
    const GodotAabb reach = slime.grown(kNearDistance + kSurveyMargin);
    OozeQueryDef query = default_def(ooze_query_def_init);
    query.kinds = OOZE_BODY_COLLIDER;
    const float radius = length(slime.size) / 2 + kNearDistance + kSurveyMargin;
    for (const OozeHit& hit : world_.list<OozeHit>(ooze_world_overlap_sphere, Doubles(reach.center()), radius, &query))
        watch(node_of(hit.body.as.collider).id());

    // A static body may have been moved here, or switched on, since it was last polled.
    const Variant state = physics_server().call("space_get_direct_state", space_);
    if (state.is_null()) return;
    if (query_.is_null()) {
        query_box_ = Variant::create("BoxShape3D");
        query_ = Variant::create("PhysicsShapeQueryParameters3D", {{"shape", query_box_}});
    }
    query_box_.set("size", ceil(slime.grown(kNearDistance).size));
    query_.set("transform", Transform3D{mat3(1), reach.center()});
    for (const Variant& hit : state.call("intersect_shape", query_, kMaxBodies).items()) {
        const auto node = hit.at("collider_id").as<ObjectId>();
        if (watched_.contains(node) || watch(node) == nullptr) continue;
        refresh(*watch(node)->collider);
        watch(node)->collider->follow(0);
    }
}

void LevelMirror::poll_some_of_all() {
    const auto next_after = [&](ObjectId& last) -> NodeCollider& {
        auto found = colliders_.upper_bound(last);
        if (found == colliders_.end()) found = colliders_.begin();
        last = found->first;
        return found->second;
    };
    if (colliders_.empty()) return;
    refresh(next_after(last_refreshed_));
    for (size_t i = 0; i < std::min(colliders_.size(), kFarMovesPerTick); ++i) {
        NodeCollider& node_collider = next_after(last_followed_);
        if (watched_.contains(last_followed_)) continue;
        guarded([&] {
            if (node_collider.follow(0) || node_collider.is_stale) watch(last_followed_)->last_moved = tick_count_;
        });
    }
}

void LevelMirror::follow(std::span<const GodotAabb> slimes, uint32_t slime_layers, double seconds) {
    slime_layers_ = slime_layers;
    uint64_t phase = ++tick_count_;
    surveyed_.resize(slimes.size(), {vec3(1e30f)});
    for (size_t i = 0; i < slimes.size(); ++i) {
        const bool is_due = phase % kTicksPerSurvey == 0 && phase / kTicksPerSurvey % slimes.size() == i;
        if (!is_due && surveyed_[i].contains(slimes[i])) continue;
        surveyed_[i] = slimes[i].grown(kSurveyMargin);
        watch_around(slimes[i]);
    }
    poll_some_of_all();

    for (auto at = watched_.begin(); at != watched_.end();) {
        WatchedNode& watched = at->second;
        NodeCollider& node_collider = *watched.collider;
        const GodotAabb reach = node_collider.bounds().grown(kNearDistance);
        const auto touches_any = [&](std::span<const GodotAabb> boxes) {
            return std::ranges::any_of(boxes, [&](const GodotAabb& box) { return box.touches(reach); });
        };
        const bool is_near = node_collider.has_existed() && touches_any(slimes);
        const bool is_moving = watched.last_moved != 0 && tick_count_ - watched.last_moved < kTicksUntilStill;
        const uint64_t period = node_collider.is_slow_to_refresh() ? kTicksPerSlowRefresh : kTicksPerNearRefresh;
        if (node_collider.is_stale || (++phase % period == 0 && is_near)) refresh(node_collider);
        // A thrown rigid body may arrive from far away within a few ticks.
        const bool glides = is_near || node_collider.is_rigid();
        if (glides || watched.is_mover || is_moving) {
            guarded([&] {
                if (node_collider.follow(glides ? seconds : 0)) watched.last_moved = tick_count_;
            });
        }
        at = watched.is_mover || is_moving || (node_collider.has_existed() && touches_any(surveyed_))
                 ? std::next(at)
                 : watched_.erase(at);
    }
}

void LevelMirror::apply_impulses() {
    for (const auto& [node, watched] : watched_) {
        if (watched.collider->is_rigid()) watched.collider->apply_impulses();
    }
}

Variant LevelMirror::node_of(OozeColliderId collider) const {
    const auto found = node_of_collider_.find(packed_id(collider));
    return found != node_of_collider_.end() ? Variant::object(found->second) : Variant();
}

const NodeCollider* LevelMirror::find(ObjectId node) const {
    const auto found = colliders_.find(node);
    return found != colliders_.end() ? &found->second : nullptr;
}

} // namespace godot
