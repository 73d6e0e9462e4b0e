#pragma once

#include <ooze/gpu.h>

#include "bind/variant.h"

namespace godot {

struct SceneLight {
    OozeLight light;
    float shadow; ///< shadow strength, from 0 to 1
};

/// Picks the Light3D nodes that matter most to slime: suns first, then the brightest.
std::vector<SceneLight> choose_lights(std::span<const Variant> nodes, std::span<const GodotAabb> slimes, vec3 eye);

} // namespace godot
