#pragma once

#include <array>

#include "stage/scene/look.h"

namespace stage {

inline constexpr float kFloorAlbedo = 0.42f;

/// Everything far away as it is seen through the fog, a lit floor included.
struct Sky {
    Sky(const Lighting& lighting, bool has_floor);

    Panorama panorama;
    /// Harmonics in the order of OozeViewDef::sky.
    std::array<vec3, 9> radiance{};
    /// Of what a white surface reflects, with each basis function's constant multiplied in.
    std::array<vec3, 9> reflected{};
};

} // namespace stage
