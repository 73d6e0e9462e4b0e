#pragma once

#include <array>

#include "stage/scene.h"

namespace stage {

inline constexpr float kFloorAlbedo = 0.42f;

/// Everything far away, a lit floor included, in the order of OozeViewDef::sky.
struct SkyHarmonics {
    std::array<vec3, 9> radiance;
    /// Of what a white surface reflects, with each basis function's constant multiplied in.
    std::array<vec3, 9> reflected;
};

SkyHarmonics project_sky(const Lighting& lighting, bool has_floor);

/// The form that sky.glsl takes.
inline vec4 uniform_sky(const Lighting& lighting) {
    return lighting.sky_color ? vec4(*lighting.sky_color, 1) : vec4(0);
}

} // namespace stage
