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

    void serialize(auto& archive) {
        archive("absorption", absorption);
        archive("scattering", scattering);
        archive("ior", ior);
        archive("dispersion", dispersion);
        archive("roughness", roughness);
        archive("emission", emission);
        archive("bubbles", bubbles);
    }
};

/// The look of two merged bodies, where `other` has `fraction` of the total volume.
Look mixed(Look look, const Look& other, float fraction);

/// The colour that a film of the goo transmits, in and out again. `radius` is the body's, in metres.
inline vec3 tint_of(const Look& look, double radius) {
    const vec3 depth = look.absorption * float(radius);
    return exp(-depth * (1.1f / max(max_of(depth), 1.3f)));
}

inline constexpr double kMaxHold = 2;
inline constexpr int kMaxBubbles = 4096;

/// How a body responds to its controls. See OozeGooDef.
struct GooHandling {
    double hold, squash, acceleration, air_control, jump_buffer, jump_grace;
    double jiggle = 0;
    bool climbs = false;
    vec3 plane_normal{0};       ///< of unit length, or zero
    double plane_thickness = 0; ///< m; 0 to suit the body
};

/// The volume that poured goo's presets suit, in m^3, for a tap of this radius.
inline double poured_volume_for(double tap_radius) { return 36 * kPi * tap_radius * tap_radius * tap_radius; }
inline double preset_volume_of(const OozeGooDef& def) { return def.volume > 0 ? def.volume : poured_volume_for(0.04); }

/// These take the definition's preset, scale it to the volume, and apply the fields that the definition overrides.
MaterialParams material_params_of(const OozeGooDef& def);
double stringiness_of(const OozeGooDef& def);
Look look_of(const OozeGooDef& def);
GooHandling handling_of(const OozeGooDef& def);

/// The look of any other definition that has the same look fields as OozeGooDef.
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

/// A viscosity (Pa s) low enough for the body to flow into a new shape in a fraction of a second.
double melted_viscosity(const GooBody& body);

} // namespace ooze
