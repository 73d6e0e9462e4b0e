#include "stage/run/scene_colliders.h"

#include <utility>

#include "stage/scene/edits.h"

namespace stage {
namespace {

dquat quaternion_of(const float* q) { return {q[3], q[0], q[1], q[2]}; }

} // namespace

void SceneColliders::apply_scene(const Scene& before, const Scene& after) {
    scene_ = &after;
    const auto resize = [&](size_t count) {
        ids_.resize(count);
        impulses_.resize(count);
        memory.states.resize(count);
        memory.rest_timers.resize(count);
        memory.is_edible.resize(count);
    };
    resize(std::max(ids_.size(), after.colliders.size()));
    const auto is_same = [](const SceneCollider& a, const SceneCollider& b) {
        return changes_only(a.source, b.source, {"color", "checker"}) && a.mesh.has_triangles_of(b.mesh);
    };
    const auto destroy = [&](size_t i) { check(ooze_collider_destroy(world_, ids_[i])); };
    replace_changed(before.colliders, after.colliders, is_same, destroy, [&](size_t i) {
        const SceneCollider& collider = after.colliders[i];
        OozeColliderDef def = collider.def;
        def.mesh = collider.mesh.view();
        RigidState& body = memory.states[i];
        if (i < before.colliders.size() && def.mass > 0 && keeps_pose(before.colliders[i].source, collider.source)) {
            put3(body.position, def.position);
            put4(glm::quat(body.orientation), def.orientation);
        } else {
            body = {make_vec3(def.position), normalize(quaternion_of(def.orientation)), make_vec3(def.velocity),
                    radians(dvec3(make_vec3(def.spin)))};
        }
        check(ooze_collider_create(world_, &def, &ids_[i]), collider.source);
        memory.rest_timers[i] = {};
        memory.is_edible[i] = collider.is_edible;
        impulses_[i] = {};
    });
    resize(after.colliders.size());
    const bool has_mass =
        std::ranges::any_of(after.colliders, [](const SceneCollider& each) { return each.def.mass > 0; });
    physics_ = has_mass ? std::make_shared<BulletPhysics>(after) : nullptr;
}

void SceneColliders::add_sockets(std::span<const OozeGooId> goos) {
    for (size_t i = 0; i < ids_.size(); ++i) {
        const SceneCollider& collider = scene_->colliders[i];
        if (collider.goo.empty()) continue;
        const auto goo = size_t(std::ranges::find(scene_->goo_names, collider.goo) - scene_->goo_names.begin());
        Socket& socket = sockets_.emplace_back(Socket{i, goos[goo]});
        check(ooze_goo_add_socket(world_, socket.goo, &collider.socket.x, &socket.number), collider.source, "socket");
    }
    follow_sockets();
}

void SceneColliders::follow_sockets() {
    constexpr double kMaxCoordinate = 1e7; // m
    for (const Socket& socket : sockets_) {
        if (ooze_goo_exists(world_, socket.goo) == 0) continue;
        const OozeColliderDef& def = scene_->colliders[socket.collider].def;
        const auto pose = fetch<OozeSocket>(ooze_goo_get_socket, world_, socket.goo, socket.number);
        const dquat rotation = quaternion_of(pose.orientation);
        const dvec3 behind =
            make_vec3(state_of(world_, socket.goo).velocity) * fetch<OozeWorldStats>(ooze_world_get_stats, world_).lead;
        const dvec3 position = clamp(make_vec3(pose.position) + rotation * make_vec3(def.position) - behind,
                                     -kMaxCoordinate, kMaxCoordinate);
        float orientation[4];
        put4(glm::quat(normalize(rotation * quaternion_of(def.orientation))), orientation);
        check(ooze_collider_teleport(world_, ids_[socket.collider], &position.x, orientation));
    }
}

void SceneColliders::accumulate_impulses() {
    for (size_t i = 0; i < ids_.size(); ++i) {
        if (scene_->colliders[i].def.mass == 0) continue;
        const OozeColliderState now = state(i);
        impulses_[i].first += make_vec3(now.impulse);
        impulses_[i].second += make_vec3(now.angular_impulse);
    }
}

OozeColliderState SceneColliders::state(size_t collider) const {
    return fetch<OozeColliderState>(ooze_collider_get_state, world_, ids_[collider]);
}

OozeWading SceneColliders::wading(size_t collider) const {
    constexpr double kMaxCoordinate = 1e7; // m
    const OozeColliderDef& def = scene_->colliders[collider].def;
    const OozeColliderState now = state(collider);
    const dvec3 half = quaternion_of(now.orientation) * dvec3(0, std::max(def.capsule / 2 - def.sphere, 0.0f), 0);
    const dvec3 from = clamp(make_vec3(now.position) - half, -kMaxCoordinate, kMaxCoordinate),
                to = clamp(make_vec3(now.position) + half, -kMaxCoordinate, kMaxCoordinate);
    const vec3 velocity = clamp(memory.states[collider].velocity, -1e4, 1e4);
    return fetch<OozeWading>(ooze_world_wade, world_, &from.x, &to.x, def.sphere, &velocity.x, nullptr);
}

OozeResult SceneColliders::apply_event(const Event& event) {
    const OozeColliderDef& def = scene_->colliders[event.body].def;
    RigidState& body = memory.states[event.body];
    if (event.action == Action::kImpulse) {
        if (def.mass == 0) event.source.refuse(event.key, "impulse needs a collider with a mass");
        body.velocity += dvec3(event.value) / double(def.mass);
        return OOZE_OK;
    }
    if (event.action == Action::kTeleport) {
        body = {dvec3(event.value), body.orientation, dvec3(0), dvec3(0)};
        return ooze_collider_teleport(world_, ids_[event.body], &event.value.x, nullptr);
    }
    const vec3 velocity = body.velocity = dvec3(event.value);
    return ooze_collider_set_motion(world_, ids_[event.body], &velocity.x, def.spin);
}

OozeResult SceneColliders::spit(OozeGooId goo, size_t collider, vec3 velocity) {
    memory.is_edible[collider] = false;
    return ooze_goo_spit(world_, goo, ids_[collider], &velocity.x);
}

void SceneColliders::swallow_if_touching_goo(size_t collider) {
    const OozeColliderState now = state(collider);
    if (now.swallowed_by.generation != 0) return;
    const dvec3 center = (make_vec3(now.min) + make_vec3(now.max)) / 2.0;
    OozeWorldStats stats;
    check(ooze_world_get_stats(world_, &stats, sizeof stats));
    OozeQueryDef query;
    ooze_query_def_init(&query, sizeof query);
    query.kinds = OOZE_BODY_GOO;
    const OozeHit* hits = nullptr;
    size_t count = 0;
    check(ooze_world_overlap_sphere(world_, &center.x, float(distance(center, make_vec3(now.max))) + stats.cell_size,
                                    &query, &hits, &count));
    if (count > 0) check(ooze_goo_swallow(world_, hits[0].body.as.goo, ids_[collider]));
}

void SceneColliders::freeze_if_resting(size_t collider, const RigidState& before) {
    constexpr double kRestSpeedFraction = 0.01; // fraction of the speed reached by falling half the radius
    constexpr double kMaxCreepFraction = 0.002; // fraction of the radius that a resting collider may creep
    constexpr int kStepsToRest = 30;            // steps
    const OozeColliderDef& def = scene_->colliders[collider].def;
    RigidState& body = memory.states[collider];
    RestTimer& rest = memory.rest_timers[collider];
    const double radius = std::sqrt((def.inertia[0] + def.inertia[1] + def.inertia[2]) / def.mass);
    const double fall_speed = std::sqrt(length(make_vec3(scene_->world.gravity)) * radius);
    if (length(body.velocity) + length(body.spin) * radius >= kRestSpeedFraction * fall_speed ||
        (rest.steps < kStepsToRest && distance(body.position, rest.position) > kMaxCreepFraction * radius))
        rest = {0, body.position};
    rest.steps = std::min(rest.steps + 1, kStepsToRest);
    if (rest.steps == kStepsToRest && scene_->world.sleep != 0)
        body = {before.position, before.orientation, dvec3(0), dvec3(0)};
}

void SceneColliders::step() {
    constexpr double kMaxCoordinate = 1e7; // m; keeps a collider that falls for ever within the library's range
    for (size_t i = 0; i < ids_.size(); ++i) {
        if (memory.is_edible[i]) swallow_if_touching_goo(i);
    }
    if (!physics_) return;
    accumulate_impulses();
    for (size_t i = 0; i < ids_.size(); ++i) {
        RigidState& body = memory.states[i];
        if (scene_->colliders[i].def.mass > 0) {
            const auto [linear, angular] = std::exchange(impulses_[i], {});
            body.force = linear / OOZE_STEP_SECONDS;
            body.torque = angular / OOZE_STEP_SECONDS;
        } else if (body.velocity != dvec3(0) || body.spin != dvec3(0) || memory.is_edible[i]) {
            const OozeColliderState now = state(i);
            body.position = make_vec3(now.position);
            body.orientation = quaternion_of(now.orientation);
        }
    }
    const std::vector<RigidState> before = memory.states;
    physics_->step(memory.states);
    for (size_t i = 0; i < ids_.size(); ++i) {
        if (scene_->colliders[i].def.mass == 0) continue;
        freeze_if_resting(i, before[i]);
        const dvec3 position = clamp(memory.states[i].position, -kMaxCoordinate, kMaxCoordinate);
        float orientation[4];
        put4(glm::quat(memory.states[i].orientation), orientation);
        check(ooze_collider_move_to(world_, ids_[i], &position.x, orientation, OOZE_STEP_SECONDS));
    }
}

} // namespace stage
