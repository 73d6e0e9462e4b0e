#include "draw/lights.h"

#include <algorithm>
#include <glm/gtc/constants.hpp>

namespace godot {
namespace {

constexpr size_t kMaxLights = 8, kMaxShadows = 3; // each shadow is a pass over the picture

struct LightCandidate {
    SceneLight scene_light;
    float importance = 0;
};

float max_channel(vec3 color) { return std::max({color.r, color.g, color.b}); }

/// Godot's lights fall off by their own exponent, and the library's by the inverse square. The two are matched at the
/// slime where a difference would show most.
void match_falloff(const Variant& node, std::span<const GodotAabb> slimes, vec3 eye, LightCandidate& candidate) {
    OozeLight& light = candidate.scene_light.light;
    const bool is_spot = light.kind == OOZE_LIGHT_SPOT;
    light.range = node.get(is_spot ? StringName("spot_range") : StringName("omni_range")).number();
    const float power = node.get(is_spot ? StringName("spot_attenuation") : StringName("omni_attenuation")).number();
    const vec3 position = load3(light.position), intensity = load3(light.intensity);
    for (const GodotAabb& slime : slimes) {
        if (distance(position, clamp(position, slime.position, slime.end())) >= light.range) continue;
        const float light_distance = std::max(distance(position, slime.center()), 0.1f),
                    importance =
                        max_channel(intensity) * std::pow(light_distance, -power) / (1 + distance(eye, slime.center()));
        if (importance > candidate.importance) {
            candidate.importance = importance;
            store(intensity * std::pow(light_distance, 2 - power), light.intensity);
        }
    }
    if (!is_spot) return;
    light.outer_angle = std::clamp(node.get("spot_angle").number(), 0.0f, 180.0f);
    light.inner_angle = light.outer_angle / (2 + std::abs(node.get("spot_angle_attenuation").number()));
}

} // namespace

std::vector<SceneLight> choose_lights(std::span<const Variant> nodes, std::span<const GodotAabb> slimes, vec3 eye) {
    constexpr int kSkyOnly = 2;
    constexpr float kSunFirst = 1e6;
    std::vector<LightCandidate> candidates;
    for (const Variant& node : nodes) {
        if (!node.call("is_visible_in_tree").is_true() || node.get("light_negative").is_true()) continue;
        const bool is_sun = node.is_a("DirectionalLight3D");
        if ((is_sun && node.get("sky_mode").integer() == kSkyOnly) ||
            (node.get("editor_only").is_true() && !is_editor()))
            continue;
        const auto transform = node.call("get_global_transform").as<Transform3D>();
        // A light of energy 1 makes white look white.
        const vec3 intensity =
            max(vec3(node.get("light_color").as<Color>().linear()) * node.get("light_energy").number(), 0.0f) *
            glm::pi<float>();
        LightCandidate candidate{};
        OozeLight& light = candidate.scene_light.light;
        light.kind = is_sun ? OOZE_LIGHT_SUN : node.is_a("SpotLight3D") ? OOZE_LIGHT_SPOT : OOZE_LIGHT_POINT;
        store(transform.origin, light.position);
        store(-transform.rotation()[2], light.direction);
        store(intensity, light.intensity);
        candidate.scene_light.shadow = node.get("shadow_enabled").is_true() ? node.get("shadow_opacity").number() : 0;
        if (is_sun)
            candidate.importance = kSunFirst * max_channel(intensity);
        else
            match_falloff(node, slimes, eye, candidate);
        if (candidate.importance > 0) candidates.push_back(candidate);
    }
    std::ranges::stable_sort(candidates, std::greater(), &LightCandidate::importance);

    std::vector<SceneLight> scene_lights;
    for (size_t shadows = 0;
         LightCandidate & candidate : std::span(candidates).first(std::min(candidates.size(), kMaxLights))) {
        if (candidate.scene_light.shadow > 0 && ++shadows > kMaxShadows) candidate.scene_light.shadow = 0;
        scene_lights.push_back(candidate.scene_light);
    }
    return scene_lights;
}

} // namespace godot
