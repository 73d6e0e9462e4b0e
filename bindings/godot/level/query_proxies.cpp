#include "level/query_proxies.h"

namespace godot {
namespace {

constexpr int kTicksToSettle = 3; // until Godot has found the areas around a new cylinder

} // namespace

void QueryProxies::add_body(const Variant& node) {
    if (!node.is_a("PhysicsBody3D") || node.is_a("StaticBody3D")) return;
    const Rid body = bodies_[node.id()] = node.rid();
    for (const auto& [slime, proxy] : query_proxies_)
        physics_server().call("body_add_collision_exception", *proxy.body, body);
}

void QueryProxies::remove_body(ObjectId node) {
    const auto body = bodies_.extract(node);
    if (body.empty()) return;
    for (const auto& [slime, proxy] : query_proxies_)
        physics_server().call("body_remove_collision_exception", *proxy.body, body.mapped());
}

void QueryProxies::update(ObjectId slime, const GodotAabb& bounds, uint32_t layers) {
    constexpr int kKinematic = 1, kTransform = 0, kTicksPerPlacing = 4;
    constexpr float kResizeTolerance = 0.05f; // fraction of the size; a new shape costs more than a move
    const Variant& server = physics_server();
    QueryProxy& proxy = query_proxies_[slime];
    const bool is_new = !*proxy.body;
    if (is_new) {
        proxy.shape = {server, server.call("cylinder_shape_create")};
        proxy.body = {server, server.call("body_create")};
    }

    const vec2 size = max(vec2((bounds.size.x + bounds.size.z) / 4, bounds.size.y), 1e-3f);
    if (any(greaterThan(abs(size - proxy.size), kResizeTolerance * size))) {
        server.call("shape_set_data", *proxy.shape, Variant::dictionary({{"radius", size.x}, {"height", size.y}}));
        proxy.size = size;
    }
    // Godot Physics works out a kinematic body's gravity only in a tick in which the body is placed.
    if (++proxy.age <= kTicksToSettle || proxy.age % kTicksPerPlacing == 0 || bounds.center() != proxy.bounds.center())
        server.call("body_set_state", *proxy.body, kTransform, Transform3D{mat3(1), bounds.center()});
    if (is_new || layers != proxy.layers) server.call("body_set_collision_layer", *proxy.body, layers);
    proxy.bounds = bounds;
    proxy.layers = layers;
    if (!is_new) return;

    server.call("body_set_mode", *proxy.body, kKinematic);
    server.call("body_set_collision_mask", *proxy.body, 0);
    server.call("body_set_ray_pickable", *proxy.body, false); // see MousePicking
    server.call("body_add_shape", *proxy.body, *proxy.shape);
    server.call("body_attach_object_instance_id", *proxy.body, slime);
    for (const auto& [node, body] : bodies_) server.call("body_add_collision_exception", *proxy.body, body);
    server.call("body_set_space", *proxy.body, space_);
}

std::optional<AreaEffect> QueryProxies::effect_on(ObjectId slime) const {
    const auto proxy = query_proxies_.find(slime);
    if (proxy == query_proxies_.end() || proxy->second.age < kTicksToSettle) return {};
    const Variant state = physics_server().call("body_get_direct_state", *proxy->second.body);
    if (state.is_null()) return {};
    return AreaEffect{state.get("total_gravity").as<vec3>(), state.get("total_linear_damp").number()};
}

} // namespace godot
