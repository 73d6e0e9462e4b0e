#include "world/dynamic_node.h"

namespace godot {

void DynamicNode::declare_dynamics(ClassInfo& type) {
    type.group = "Forces";
    type.add({"gravity_scale", kFloat, 1.0,
              "Multiplies the gravity of the world, or of the [Area3D]s that the body is in.", PropertyHint::kRange,
              "-8,8,0.001,or_less,or_greater"});
    type.add({"linear_damp", kFloat, 0.0, "The rate at which the body loses speed, besides that of any [Area3D].",
              PropertyHint::kRange, "0,100,0.001,or_greater"});
    type.add({"constant_force", kVector3, vec3(0), "A force in newtons that acts in every tick."});
    declare_shared(type);
    type.method<DynamicNode>("set_gravity", {{"gravity", kVector3}}, kNothing,
                             "Gives the body its own gravity, which also sets a goo's up direction. Areas and [member "
                             "gravity_scale] then have no effect on its gravity, until [method reset_gravity].",
                             [](DynamicNode& node, Arguments given) {
                                 node.prepared_world();
                                 node.send_gravity(Floats(given[0].as<vec3>()));
                                 node.gravity_ = node.own_gravity_ = given[0].as<vec3>();
                             });
    type.method<DynamicNode>("reset_gravity", {}, kNothing, "Undoes [method set_gravity].",
                             [](DynamicNode& node) { node.own_gravity_.reset(); });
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

void DynamicNode::update_gravity() {
    const vec3 worlds = world_instance().gravity();
    const vec3 wanted =
        own_gravity_.value_or((area_effect_ ? area_effect_->gravity : worlds) * (*this)["gravity_scale"].number());
    if (distance(wanted, gravity()) < 1e-4f) return;
    gravity_ = distance(wanted, worlds) < 1e-4f ? std::nullopt : std::optional(wanted);
    send_gravity(gravity_ ? &gravity_->x : nullptr);
}

vec3 DynamicNode::follow_areas(float seconds) {
    constexpr float kLongestWait = 0.2f; // s
    const bool was_unknown = !area_effect_;
    const vec3 before = gravity();
    if (const std::optional<AreaEffect> effect = world_instance().area_effect_on(id()); effect || layers() == 0)
        area_effect_ = effect;
    update_gravity();
    if (!area_effect_) seconds_unknown_ += seconds;
    if (!was_unknown || !area_effect_ || seconds_unknown_ > kLongestWait) return vec3(0);
    return (gravity() - before) * seconds_unknown_;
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
    vec3 change = follow_areas(seconds) + bounce_change(seconds);
    const float damping = (*this)["linear_damp"].number() + (area_effect_ ? area_effect_->damping : 0);
    change -= velocity() * std::clamp(damping * seconds, 0.0f, 0.4f); // more would ring with a late state from the GPU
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
    gravity_.reset();
    bounce_.reset();
    area_effect_.reset();
    seconds_unknown_ = 0;
    moved_at_.reset();
    SlimeNode::on_built(transform);
}

void DynamicNode::save_body(const Variant& state) {
    SlimeNode::save_body(state);
    if (own_gravity_) state.call("set", "gravity", *own_gravity_);
}

void DynamicNode::load_body(const Variant& state) {
    SlimeNode::load_body(state);
    const Variant own = state.at("gravity");
    own_gravity_ = own.is_null() ? std::nullopt : std::optional(own.as<vec3>());
    gravity_.reset();
    send_gravity(nullptr);
}

} // namespace godot
