#include "level/area_follower.h"

namespace godot {

void AreaFollower::declare_area_properties(ClassInfo& type, const std::string& area) {
    type.add({"gravity_scale", kFloat, 1.0,
              "Multiplies the gravity of the world, or of the [" + area + "]s that the body is in.",
              PropertyHint::kRange, "-8,8,0.001,or_less,or_greater"});
    type.add({"linear_damp", kFloat, 0.0, "The rate at which the body loses speed, besides that of any [" + area + "].",
              PropertyHint::kRange, "0,100,0.001,or_greater"});
}

void AreaFollower::set_own_gravity(std::optional<vec3> gravity) {
    send_gravity(gravity ? &gravity->x : nullptr);
    state_.gravity = state_.own_gravity = gravity;
}

void AreaFollower::update_gravity(float scale) {
    const vec3 worlds = world_gravity();
    const vec3 wanted = state_.own_gravity.value_or((state_.effect ? state_.effect->gravity : worlds) * scale);
    if (distance(wanted, gravity()) < 1e-4f) return;
    state_.gravity = distance(wanted, worlds) < 1e-4f ? std::nullopt : std::optional(wanted);
    send_gravity(state_.gravity ? &state_.gravity->x : nullptr);
}

vec3 AreaFollower::follow_areas(const ExtensionInstance& node, const std::optional<AreaEffect>& effect, vec3 velocity,
                                float seconds) {
    constexpr float kLongestWait = 0.2f; // s
    constexpr float kMostDamped = 0.4f;  // fraction of the velocity; more would ring with a late state from the GPU
    const bool was_unknown = !state_.effect;
    const vec3 before = gravity();
    if (effect || node["collision_layer"].as<uint32_t>() == 0) state_.effect = effect;
    update_gravity(node["gravity_scale"].number());
    if (!state_.effect) state_.seconds_unknown += seconds;

    const float damping = node["linear_damp"].number() + (state_.effect ? state_.effect->damping : 0);
    vec3 change = -velocity * std::clamp(damping * seconds, 0.0f, kMostDamped);
    // This makes up for the ticks in which a new body had the wrong gravity.
    if (was_unknown && state_.effect && state_.seconds_unknown <= kLongestWait)
        change += (gravity() - before) * state_.seconds_unknown;
    return change;
}

} // namespace godot
