#pragma once

#include "level/area_follower.h"
#include "world/slime_node.h"

namespace godot {

/// What goo and soft bodies share with a RigidBody3D: gravity and damping from areas, forces, and bouncing.
class DynamicNode : public SlimeNode, protected AreaFollower {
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
    vec3 world_gravity() const override { return world_instance().gravity(); }

    /// Call when the node has been moved. A body that is put in place tick after tick is held, and loses its velocity.
    bool note_move_and_is_held();

private:
    struct Bounce {
        vec3 normal;
        float impact_speed, speed; ///< m/s, before and after
        float seconds_left = 0.25f;
    };

    vec3 bounce_change(float seconds);

    vec3 force_{0}; ///< N, for the next tick
    std::optional<Bounce> bounce_;
    std::optional<double> moved_at_; ///< the clock's seconds
};

} // namespace godot
