#pragma once

#include <ooze/gpu.h>

#include "bind/value.h"

namespace godot {

struct Lamp {
    OozeLight light;
    float shadow; ///< how strong the shadows are that it casts, from 0 to 1
};

/// Of these Light3D nodes, those that matter most to slime, suns first and then the brightest.
std::vector<Lamp> choose_lamps(std::span<const Value> nodes, std::span<const Aabb> slimes, vec3 eye);

} // namespace godot
