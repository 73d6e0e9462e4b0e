#pragma once

#include "world/slime_node.h"

namespace godot {

/// What goo and soft bodies share with a RigidBody3D: gravity and damping from areas, forces, and bouncing.
class DynamicNode : public SlimeNode {
public:
    void before_step(float seconds) override;
    void handle_event(const OozeEvent& event, const Variant& other) override;

protected:
    /// Call last in a class's declaration, in place of declare_shared().
    static void declare_dynamics(ClassInfo& type);
    static bool is_shared_property(const PropertyInfo& property) {
        return property.group == "Forces" || SlimeNode::is_shared_property(property);
    }

    void on_built(const Transform3D& transform) override;
    void save_body(const Variant& state) override;
    void load_body(const Variant& state) override;

    virtual vec3 velocity() const = 0;
    virtual float mass() const = 0;
    /// Applies an impulse in N s that starts no ripple.
    virtual void push(vec3 impulse) = 0;
    /// Null gives the body the world's gravity.
    virtual void send_gravity(const float* gravity) = 0;

    /// Call when the node has been moved. A body that is put in place tick after tick is held, and loses its velocity.
    bool note_move_and_is_held();
    vec3 gravity() const { return gravity_.value_or(world_instance().gravity()); }

private:
    struct Bounce {
        vec3 normal;
        float impact_speed, speed; ///< m/s, before and after
        float seconds_left = 0.25f;
    };

    void update_gravity();
    /// Returns the change of velocity that makes up for the ticks in which a new body had the wrong gravity.
    vec3 follow_areas(float seconds);
    vec3 bounce_change(float seconds);

    std::optional<vec3> own_gravity_; ///< from set_gravity()
    std::optional<vec3> gravity_;     ///< as last sent; empty for the world's
    std::optional<AreaEffect> area_effect_;
    float seconds_unknown_ = 0; ///< for which the body has run with no `area_effect_`
    vec3 force_{0};             ///< N, for the next tick
    std::optional<Bounce> bounce_;
    std::optional<double> moved_at_; ///< the clock's seconds
};

} // namespace godot
