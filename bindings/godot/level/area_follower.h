#pragma once

#include "bind/classes.h"
#include "level/query_proxies.h"

namespace godot {

/// The gravity and the damping of a 2D or 3D body, from Godot's areas and from the properties of the body's node.
class AreaFollower {
public:
    virtual ~AreaFollower() = default;

protected:
    /// Adds `gravity_scale` and `linear_damp`. `area` is the class of the areas.
    static void declare_area_properties(ClassInfo& type, const std::string& area);

    virtual vec3 world_gravity() const = 0;
    /// Null gives the body the world's gravity.
    virtual void send_gravity(const float* gravity) = 0;

    vec3 gravity() const { return state_.gravity.value_or(world_gravity()); }
    /// Sends the body's gravity, and returns the change of its velocity in this tick. `effect` is empty while Godot's
    /// physics has not seen the body.
    vec3 follow_areas(const ExtensionInstance& node, const std::optional<AreaEffect>& effect, vec3 velocity,
                      float seconds);
    /// For a new body, which has the world's gravity.
    void forget_areas() { state_ = {.own_gravity = state_.own_gravity}; }
    /// For a body that the library has split from that of `whole`, and that has the same gravity.
    void share_areas(const AreaFollower& whole) { state_ = whole.state_; }

    /// A gravity that replaces that of the areas.
    const std::optional<vec3>& own_gravity() const { return state_.own_gravity; }
    /// Empty gives the body the world's gravity, until the next tick.
    void set_own_gravity(std::optional<vec3> gravity);
    /// Takes effect in the next tick, so the body need not exist.
    void drop_own_gravity() { state_.own_gravity.reset(); }

private:
    struct State {
        std::optional<vec3> own_gravity;
        std::optional<vec3> gravity; ///< as last sent; empty for the world's
        std::optional<AreaEffect> effect;
        float seconds_unknown = 0; ///< for which the body has run with no `effect`
    };

    void update_gravity(float scale);

    State state_;
};

} // namespace godot
