#include "world/dynamic_node.h"

namespace godot {

void DynamicNode::declare_dynamics(ClassInfo& type) {
    type.group = "Forces";
    declare_area_properties(type, "Area3D");
    type.add({"constant_force", kVector3, vec3(0), "A force in newtons that acts in every tick."});
    declare_shared(type);
    type.method<DynamicNode>("set_gravity", {{"gravity", kVector3}}, kNothing,
                             "Gives the body its own gravity, which also sets a goo's up direction. Areas and [member "
                             "gravity_scale] then have no effect on its gravity, until [method reset_gravity].",
                             [](DynamicNode& node, Arguments given) {
                                 node.prepared_world();
                                 node.set_own_gravity(given[0].as<vec3>());
                             });
    type.method<DynamicNode>("reset_gravity", {}, kNothing, "Undoes [method set_gravity].",
                             [](DynamicNode& node) { node.drop_own_gravity(); });
    type.method<DynamicNode>("get_gravity", {}, kVector3, "The gravity that acts on the body.", [](DynamicNode& node) {
        node.prepared_world();
        return node.gravity();
    });
    type.method<DynamicNode>("apply_central_force", {{"force", kVector3}}, kNothing,
                             "Applies a force in newtons during the next tick.",
                             [](DynamicNode& node, Arguments given) { node.force_ += given[0].as<vec3>(); });
    type.method<DynamicNode>("set_velocity", {{"velocity", kVector3}}, kNothing,
                             "Changes the velocity of the body's centre of mass, from the next tick on.",
                             [](DynamicNode& node, Arguments given) {
                                 node.prepared_world();
                                 node.push((given[0].as<vec3>() - node.velocity()) * node.mass());
                             });
}

// The body first squashes to a stop, and is then sent off.
vec3 DynamicNode::bounce_change(float seconds) {
    if (!bounce_) return vec3(0);
    const Bounce bounce = *bounce_;
    const float speed = dot(velocity(), bounce.normal);
    if ((bounce_->seconds_left -= seconds) > 0 && speed < -0.3f * bounce.impact_speed) return vec3(0);
    bounce_.reset();
    return bounce.normal * std::max(bounce.speed - std::max(speed, 0.0f), 0.0f);
}

void DynamicNode::before_step(float seconds) {
    SlimeNode::before_step(seconds);
    const vec3 force = std::exchange(force_, vec3(0)) + (*this)["constant_force"].as<vec3>() +
                       world_instance().winds().force_on(self(), bounds_);
    if (world_instance().is_preview() || body().kind == OOZE_BODY_NONE || !is_running()) return;
    const vec3 change =
        follow_areas(*this, world_instance().area_effect_on(id()), velocity(), seconds) + bounce_change(seconds);
    if (const vec3 impulse = change * mass() + force * seconds; impulse != vec3(0)) push(impulse);
}

void DynamicNode::handle_event(const OozeEvent& event, const Variant& other) {
    constexpr float kSlowestBounce = 1; // m/s, as in Jolt
    const NodeCollider* collider = world_instance().level().find(other.id());
    if (collider != nullptr && collider->bounce() > 0 && event.speed > kSlowestBounce && !bounce_ &&
        (event.kind == OOZE_EVENT_LANDED || event.kind == OOZE_EVENT_TOUCHED))
        bounce_ = {load3(event.normal), event.speed, event.speed * collider->bounce()};
    SlimeNode::handle_event(event, other);
}

bool DynamicNode::note_move_and_is_held() {
    constexpr double kLongestPause = 0.11; // s
    const double now = world_instance().clock().seconds();
    const std::optional<double> before = std::exchange(moved_at_, now);
    return before && now > *before && now - *before < kLongestPause;
}

void DynamicNode::on_built(const Transform3D& transform) {
    forget_areas();
    bounce_.reset();
    moved_at_.reset();
    SlimeNode::on_built(transform);
}

void DynamicNode::save_body(const Variant& state) {
    SlimeNode::save_body(state);
    if (own_gravity()) state.call("set", "gravity", *own_gravity());
}

void DynamicNode::load_body(const Variant& state) {
    SlimeNode::load_body(state);
    const Variant own = state.at("gravity");
    set_own_gravity(own.is_null() ? std::nullopt : std::optional(own.as<vec3>()));
}

} // namespace godot
