#pragma once

#include <array>

#include "core/math.h"

namespace ooze::sprite {

/// A sprite's optical properties. See OozeSpriteDef.
struct Look {
    float paint;
    vec3 absorption;
    float scattering, ior, roughness;
};

/// The definition's preset, overridden by the fields that the definition sets.
inline Look look_of(const OozeSpriteDef& def) {
    static const std::array<Look, 7> kLooks = {{{1, {0, 0, 0}, 0.45f, 1.36f, 0.03f},
                                                {0, {3, 0.3f, 0.45f}, 0.25f, 1.33f, 0.02f},
                                                {0, {0.8f, 0.25f, 0.08f}, 0.06f, 1.33f, 0},
                                                {0, {0.12f, 1.15f, 5}, 0.35f, 1.49f, 0.03f},
                                                {0, {3, 3.6f, 5}, 0.1f, 1.47f, 0.02f},
                                                {0.1f, {0.08f, 0.14f, 0.3f}, 3.5f, 1.35f, 0.1f},
                                                {1, {0, 0, 0}, 60, 1.4f, 0.06f}}};
    const Look& preset = kLooks[def.look];
    Look look = {.paint = float(given_or(def.paint, preset.paint)),
                 .scattering = float(given_or(def.scattering, preset.scattering)),
                 .ior = float(given_or(def.ior, preset.ior)),
                 .roughness = float(given_or(def.roughness, preset.roughness))};
    for (int i = 0; i < 3; ++i) look.absorption[i] = float(given_or(def.absorption[i], preset.absorption[i]));
    return look;
}

} // namespace ooze::sprite
