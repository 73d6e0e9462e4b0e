#pragma once

#include <map>
#include <optional>

#include "bind/variant.h"

namespace godot {

/// What Godot's areas, or else its space, do to a body.
struct AreaEffect {
    vec3 gravity;
    float damping; ///< per second
};

/// A kinematic cylinder for each slime in Godot's physics, so that areas and rays find the slime. Physics bodies ignore
/// the cylinders, since they collide with the slime itself.
class QueryProxies {
public:
    explicit QueryProxies(Rid space) : space_(space) {}

    void add_body(const Variant& node);
    void remove_body(ObjectId node);

    void update(ObjectId slime, const GodotAabb& bounds, uint32_t layers);
    void remove(ObjectId slime) { query_proxies_.erase(slime); }

    /// Empty until Godot's physics has seen the slime's cylinder.
    std::optional<AreaEffect> effect_on(ObjectId slime) const;

private:
    struct QueryProxy {
        OwnedRid shape, body;
        GodotAabb bounds;
        vec2 size{0}; ///< radius and height, m
        uint32_t layers = 0;
        int age = 0; ///< ticks
    };

    Rid space_;
    std::map<ObjectId, Rid> bodies_;
    std::map<ObjectId, QueryProxy> query_proxies_;
};

} // namespace godot
