#include "level/ghosts.h"

namespace godot {

void Ghosts::add_body(const Value& node) {
    if (!node.is_a("PhysicsBody3D") || node.is_a("StaticBody3D")) return;
    const Rid body = bodies_[node.id()] = node.rid();
    for (const auto& [slime, ghost] : ghosts_) physics_server().call("body_add_collision_exception", *ghost.body, body);
}

void Ghosts::remove_body(ObjectId node) {
    const auto body = bodies_.extract(node);
    if (body.empty()) return;
    for (const auto& [slime, ghost] : ghosts_)
        physics_server().call("body_remove_collision_exception", *ghost.body, body.mapped());
}

void Ghosts::place(ObjectId slime, const Aabb& bounds, uint32_t layers) {
    constexpr int kKinematic = 1, kTransform = 0;
    constexpr float kSlack = 0.05f; // of its size, since a new shape costs more than a move
    const Value server = physics_server();
    Ghost& ghost = ghosts_[slime];
    const bool is_new = !*ghost.body;
    if (is_new) {
        ghost.shape = {server, server.call("cylinder_shape_create")};
        ghost.body = {server, server.call("body_create")};
    }

    const vec2 size = max(vec2((bounds.size.x + bounds.size.z) / 4, bounds.size.y), 1e-3f);
    if (any(greaterThan(abs(size - ghost.size), kSlack * size))) {
        server.call("shape_set_data", *ghost.shape, Value::dictionary({{"radius", size.x}, {"height", size.y}}));
        ghost.size = size;
    }
    if (is_new || bounds.center() != ghost.bounds.center())
        server.call("body_set_state", *ghost.body, kTransform, Transform3D{mat3(1), bounds.center()});
    if (is_new || layers != ghost.layers) server.call("body_set_collision_layer", *ghost.body, layers);
    ghost.bounds = bounds;
    ghost.layers = layers;
    if (!is_new) return;

    server.call("body_set_mode", *ghost.body, kKinematic);
    server.call("body_set_collision_mask", *ghost.body, 0);
    server.call("body_add_shape", *ghost.body, *ghost.shape);
    server.call("body_attach_object_instance_id", *ghost.body, slime);
    for (const auto& [node, body] : bodies_) server.call("body_add_collision_exception", *ghost.body, body);
    server.call("body_set_space", *ghost.body, space_);
}

} // namespace godot
