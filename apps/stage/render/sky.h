#pragma once

#include <array>

#include "stage/scene/lighting.h"

namespace stage {

inline constexpr float kFloorAlbedo = 0.42f;

/// The distant environment as seen through the fog, including the lit floor.
struct SkyEnvironment {
    SkyEnvironment(const Lighting& lighting, bool has_floor);

    Panorama panorama;
    /// Spherical harmonics of the radiance, in the order of OozeViewDef::sky.
    std::array<vec3, 9> radiance{};
    /// Spherical harmonics of the light that a white surface reflects, premultiplied by each basis function's constant.
    std::array<vec3, 9> reflected{};
};

} // namespace stage
