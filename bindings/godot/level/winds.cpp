#include "level/winds.h"

#include <glm/gtc/constants.hpp>

namespace godot {

void Winds::add(const Variant& node) {
    if (node.is_a("Area3D")) check(*areas_.insert(node.id()).first);
}

void Winds::remove(ObjectId node) {
    areas_.erase(node);
    blowing_.erase(node);
}

void Winds::check(ObjectId area) {
    if (Variant::object(area).get("wind_force_magnitude").number() != 0)
        blowing_.insert(area);
    else
        blowing_.erase(area);
}

void Winds::poll() {
    if (areas_.empty()) return;
    const auto next = areas_.upper_bound(last_polled_);
    check(last_polled_ = next != areas_.end() ? *next : *areas_.begin());
}

vec3 Winds::force_on(const Variant& slime, const GodotAabb& bounds) const {
    const float width = dot(bounds.size, vec3(1)) / 3;
    vec3 force(0);
    for (const ObjectId id : blowing_) {
        const Variant area = Variant::object(id), source = area.call("get_node_or_null", area.get("wind_source_path"));
        if (!source.is_a("Node3D") || !area.get("monitoring").is_true() || !area.call("overlaps_body", slime).is_true())
            continue;
        const auto pose = source.call("get_global_transform").as<Transform3D>();
        const vec3 direction = -pose.rotation()[2];
        const float downwind = std::max(dot(bounds.center() - pose.origin, direction), width / 2);
        // The magnitude is a pressure, which acts by the square of the cosine.
        force += direction * area.get("wind_force_magnitude").number() * (glm::pi<float>() * width * width / 3) *
                 std::pow(downwind, -area.get("wind_attenuation_factor").number());
    }
    return force;
}

} // namespace godot
