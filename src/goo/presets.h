#pragma once

#include "goo/body.h"

namespace ooze {

struct Look {
    vec3 absorption;  ///< per metre
    float scattering; ///< per metre
    float ior;
    float dispersion;
    float roughness;
    vec3 emission; ///< per metre
    int bubbles;

    void serialize(auto& archive) { archive(absorption, scattering, ior, dispersion, roughness, emission, bubbles); }
};

/// Of two that merge, where `other` has this share of the volume.
Look mixed(Look look, const Look& other, float share);

/// Its hue: what a film of it lets through, in and out again. `radius` is its body's.
inline vec3 tint_of(const Look& look, double radius) {
    const vec3 depth = look.absorption * float(radius);
    return exp(-depth * (1.1f / max(max_of(depth), 1.3f)));
}

inline constexpr double kMaxHold = 2;
inline constexpr int kMaxBubbles = 4096;

/// How a body answers to its controls. See OozeGooDef.
struct Handling {
    double hold, squash, acceleration, air_control, jump_buffer, jump_grace;
    bool eyes;
};

/// The definition's presets, scaled to its volume, under the fields that it sets itself.
MaterialParams material_params_of(const OozeGooDef& def);
Look look_of(const OozeGooDef& def);
Handling handling_of(const OozeGooDef& def);

/// For any other definition with the keys of a look.
template <class Def>
Look look_for(const Def& def, double volume) {
    OozeGooDef goo = {.volume = float(volume),
                      .look = def.look,
                      .scattering = def.scattering,
                      .ior = def.ior,
                      .dispersion = def.dispersion,
                      .roughness = def.roughness};
    store3(load3(def.absorption), goo.absorption);
    store3(load3(def.emission), goo.emission);
    return look_of(goo);
}

/// Thin enough for a body to flow into a new shape in a fraction of a second.
double melted_viscosity(const GooBody& body);

} // namespace ooze
