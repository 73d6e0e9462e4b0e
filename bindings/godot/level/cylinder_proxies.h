#pragma once

#include "level/query_proxies.h"

namespace godot {

/// A kinematic, upright cylinder for each slime in Godot's 3D physics.
class CylinderProxies : public QueryProxies {
public:
    explicit CylinderProxies(Rid space)
        : QueryProxies(physics_server(), space, project_setting("physics/3d/default_linear_damp").number()) {}

private:
    bool is_moving_body(const Variant& node) const override {
        return node.is_a("PhysicsBody3D") && !node.is_a("StaticBody3D");
    }
    Variant create_shape() const override { return server().call("cylinder_shape_create"); }
    Variant create_body() const override {
        Variant body = server().call("body_create");
        server().call("body_set_ray_pickable", body, false); // see MousePicking
        return body;
    }
    vec2 size_of(const GodotAabb& bounds) const override {
        return {(bounds.size.x + bounds.size.z) / 2, bounds.size.y};
    }
    Variant shape_data(vec2 size) const override {
        return Variant::dictionary({{"radius", size.x / 2}, {"height", size.y}});
    }
    Variant transform_at(vec3 centre) const override { return Transform3D{mat3(1), centre}; }
    vec3 to_metres(const Variant& vector) const override { return vector.as<vec3>(); }
};

} // namespace godot
