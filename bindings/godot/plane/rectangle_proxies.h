#pragma once

#include "level/query_proxies.h"
#include "plane/plane_units.h"

namespace godot {

/// A kinematic rectangle for each 2D goo in Godot's 2D physics.
class RectangleProxies : public QueryProxies {
public:
    RectangleProxies(Rid space, const PlaneUnits& units)
        : QueryProxies(physics_server_2d(), space, project_setting("physics/2d/default_linear_damp").number()),
          units_(units) {}

private:
    bool is_moving_body(const Variant& node) const override {
        return node.is_a("PhysicsBody2D") && !node.is_a("StaticBody2D");
    }
    Variant create_shape() const override { return server().call("rectangle_shape_create"); }
    Variant create_body() const override { return server().call("body_create"); }
    vec2 size_of(const GodotAabb& bounds) const override { return vec2(bounds.size); }
    Variant shape_data(vec2 size) const override { return size * (units_.pixels_per_metre / 2); }
    Variant transform_at(vec3 centre) const override { return Transform2D{.origin = units_.to_pixels(centre)}; }
    vec3 to_metres(const Variant& vector) const override { return units_.to_metres(vector.as<vec2>()); }

    PlaneUnits units_;
};

} // namespace godot
