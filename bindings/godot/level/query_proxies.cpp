#include "level/query_proxies.h"

namespace godot {
namespace {

constexpr int kTicksToSettle = 3; // until Godot has found the areas around a new proxy

} // namespace

void QueryProxies::add_body(const Variant& node) {
    if (!is_moving_body(node)) return;
    const Rid body = bodies_[node.id()] = node.rid();
    for (const auto& [slime, proxy] : query_proxies_) server_.call("body_add_collision_exception", *proxy.body, body);
}

void QueryProxies::remove_body(ObjectId node) {
    const auto body = bodies_.extract(node);
    if (body.empty()) return;
    for (const auto& [slime, proxy] : query_proxies_)
        server_.call("body_remove_collision_exception", *proxy.body, body.mapped());
}

void QueryProxies::update(ObjectId slime, const GodotAabb& bounds, uint32_t layers) {
    constexpr int kKinematic = 1, kTransform = 0, kTicksPerPlacing = 4;
    constexpr float kResizeTolerance = 0.05f; // fraction of the size; a new shape costs more than a move
    QueryProxy& proxy = query_proxies_[slime];
    const bool is_new = !*proxy.body;
    if (is_new) {
        proxy.shape = {server_, create_shape()};
        proxy.body = {server_, create_body()};
    }

    const vec2 size = max(size_of(bounds), 2e-3f);
    if (any(greaterThan(abs(size - proxy.size), kResizeTolerance * size))) {
        server_.call("shape_set_data", *proxy.shape, shape_data(size));
        proxy.size = size;
    }
    // Godot Physics works out a kinematic body's gravity only in a tick in which the body is placed.
    if (++proxy.age <= kTicksToSettle || proxy.age % kTicksPerPlacing == 0 || bounds.center() != proxy.bounds.center())
        server_.call("body_set_state", *proxy.body, kTransform, transform_at(bounds.center()));
    if (is_new || layers != proxy.layers) server_.call("body_set_collision_layer", *proxy.body, layers);
    proxy.bounds = bounds;
    proxy.layers = layers;
    if (!is_new) return;

    server_.call("body_set_mode", *proxy.body, kKinematic);
    server_.call("body_set_collision_mask", *proxy.body, 0);
    server_.call("body_add_shape", *proxy.body, *proxy.shape);
    server_.call("body_attach_object_instance_id", *proxy.body, slime);
    for (const auto& [node, body] : bodies_) server_.call("body_add_collision_exception", *proxy.body, body);
    server_.call("body_set_space", *proxy.body, space_);
}

std::optional<AreaEffect> QueryProxies::effect_on(ObjectId slime) const {
    const auto proxy = query_proxies_.find(slime);
    if (proxy == query_proxies_.end() || proxy->second.age < kTicksToSettle) return {};
    const Variant state = server_.call("body_get_direct_state", *proxy->second.body);
    if (state.is_null()) return {};
    const float damping = state.get("total_linear_damp").number();
    return AreaEffect{to_metres(state.get("total_gravity")), damping == default_damping_ ? 0 : damping};
}

} // namespace godot
