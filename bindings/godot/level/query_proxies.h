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

/// A kinematic body for each slime in Godot's physics, so that areas and rays find the slime. Physics bodies ignore
/// these proxies, since they collide with the slime itself. A subclass gives what differs between 2D and 3D.
class QueryProxies {
public:
    virtual ~QueryProxies() = default;

    void add_body(const Variant& node);
    void remove_body(ObjectId node);

    void update(ObjectId slime, const GodotAabb& bounds, uint32_t layers);
    void remove(ObjectId slime) { query_proxies_.erase(slime); }

    /// Empty until Godot's physics has seen the slime's proxy. Slime has no damping by default, so the project's
    /// default counts as none.
    std::optional<AreaEffect> effect_on(ObjectId slime) const;

protected:
    QueryProxies(Variant server, Rid space, float default_damping)
        : server_(std::move(server)), space_(space), default_damping_(default_damping) {}

    const Variant& server() const { return server_; }

private:
    virtual bool is_moving_body(const Variant& node) const = 0;
    virtual Variant create_shape() const = 0;
    virtual Variant create_body() const = 0;
    /// The width and height of the shape, in m.
    virtual vec2 size_of(const GodotAabb& bounds) const = 0;
    virtual Variant shape_data(vec2 size) const = 0;
    virtual Variant transform_at(vec3 centre) const = 0;
    virtual vec3 to_metres(const Variant& vector) const = 0;

    struct QueryProxy {
        OwnedRid shape, body;
        GodotAabb bounds;
        vec2 size{0};
        uint32_t layers = 0;
        int age = 0; ///< ticks
    };

    Variant server_;
    Rid space_;
    float default_damping_;
    std::map<ObjectId, Rid> bodies_;
    std::map<ObjectId, QueryProxy> query_proxies_;
};

} // namespace godot
