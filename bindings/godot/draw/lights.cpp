#include "draw/lights.h"

#include <algorithm>
#include <glm/gtc/constants.hpp>

namespace godot {
namespace {

constexpr size_t kMostLamps = 8, kMostShadows = 3; // each shadow is a pass over the picture

struct Candidate {
    Lamp lamp;
    float worth = 0;
};

float brightest_of(vec3 color) { return std::max({color.r, color.g, color.b}); }

/// Godot's lights fall off by a power of their own, and the library's by the square. They are matched at the slime
/// where it would show most.
void match_falloff(const Value& node, std::span<const Aabb> slimes, vec3 eye, Candidate& candidate) {
    OozeLight& light = candidate.lamp.light;
    const bool is_spot = light.kind == OOZE_LIGHT_SPOT;
    light.range = node.get(is_spot ? Name("spot_range") : Name("omni_range")).number();
    const float power = node.get(is_spot ? Name("spot_attenuation") : Name("omni_attenuation")).number();
    const vec3 position = load3(light.position), intensity = load3(light.intensity);
    for (const Aabb& slime : slimes) {
        if (distance(position, clamp(position, slime.position, slime.end())) >= light.range) continue;
        const float away = std::max(distance(position, slime.center()), 0.1f),
                    worth = brightest_of(intensity) * std::pow(away, -power) / (1 + distance(eye, slime.center()));
        if (worth > candidate.worth) {
            candidate.worth = worth;
            store(intensity * std::pow(away, 2 - power), light.intensity);
        }
    }
    if (!is_spot) return;
    light.outer_angle = std::clamp(node.get("spot_angle").number(), 0.0f, 180.0f);
    light.inner_angle = light.outer_angle / (2 + std::abs(node.get("spot_angle_attenuation").number()));
}

} // namespace

std::vector<Lamp> choose_lamps(std::span<const Value> nodes, std::span<const Aabb> slimes, vec3 eye) {
    constexpr int kSkyOnly = 2;
    constexpr float kSunFirst = 1e6;
    std::vector<Candidate> candidates;
    for (const Value& node : nodes) {
        if (!node.call("is_visible_in_tree").is_true() || node.get("light_negative").is_true()) continue;
        const bool is_sun = node.is_a("DirectionalLight3D");
        if ((is_sun && node.get("sky_mode").integer() == kSkyOnly) ||
            (node.get("editor_only").is_true() && !is_editor()))
            continue;
        const auto place = node.call("get_global_transform").as<Transform3D>();
        // A light of energy 1 makes white look white.
        const vec3 intensity =
            max(vec3(node.get("light_color").as<Color>().linear()) * node.get("light_energy").number(), 0.0f) *
            glm::pi<float>();
        Candidate candidate{};
        OozeLight& light = candidate.lamp.light;
        light.kind = is_sun ? OOZE_LIGHT_SUN : node.is_a("SpotLight3D") ? OOZE_LIGHT_SPOT : OOZE_LIGHT_POINT;
        store(place.origin, light.position);
        store(-place.rotation()[2], light.direction);
        store(intensity, light.intensity);
        candidate.lamp.shadow = node.get("shadow_enabled").is_true() ? node.get("shadow_opacity").number() : 0;
        if (is_sun)
            candidate.worth = kSunFirst * brightest_of(intensity);
        else
            match_falloff(node, slimes, eye, candidate);
        if (candidate.worth > 0) candidates.push_back(candidate);
    }
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::worth);

    std::vector<Lamp> lamps;
    for (size_t shadows = 0;
         Candidate & candidate : std::span(candidates).first(std::min(candidates.size(), kMostLamps))) {
        if (candidate.lamp.shadow > 0 && ++shadows > kMostShadows) candidate.lamp.shadow = 0;
        lamps.push_back(candidate.lamp);
    }
    return lamps;
}

} // namespace godot
