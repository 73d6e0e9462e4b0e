#include "goo/presets.h"

#include <array>
#include <cmath>

namespace ooze {
namespace {

constexpr double kPresetRadius = 0.18; // m

// In the order of OozeMaterial. The bulk modulus is chosen for cost, and the tension is far above any real liquid's,
// so that the capillary length spans a few cells. Slime does not thin under shear, or a fall of 2 m would spread it
// into a film too thin to have a surface. Honey is thick and has little tension, so that it coils.
constexpr std::array<MaterialParams, 5> kPresets = {{
    {1000, 3.5e5, 1.5e4, 300, 1000, 1, 20, 3500},
    {1000, 3.5e5, 1e4, 2e4, 100, 1, 5},
    {1000, 3.5e5, 2e4, 0, 1200, 1, 2, 3500},
    {1000, 3.5e5, 1e3, 0, 2, 1, 20},
    {1000, 3.5e5, 5e4, 3000, 2000, 1, 5},
}};

constexpr std::array kStringiness = {0.5, 0.0, 0.7, 0.0, 0.0}; // s

// In the order of OozeLook.
const std::array<Look, 6> kLooks = {{
    {{8, 0.8f, 1.1f}, 0, 1.33f, 0.01f},
    {{0.9f, 0.25f, 0.1f}, 0, 1.33f, 0.012f},
    {{0.5f, 3.2f, 16}, 0, 1.49f, 0.012f},
    {{14, 20, 34}, 0, 1.47f, 0.012f},
    {{0.5f, 0.6f, 1.2f}, 14, 1.35f, 0, 0.02f},
    {{260, 50, 110}, 120, 1.4f, 0, 0.04f},
}};

} // namespace

MaterialParams material_params_of(const OozeGooDef& def) {
    const MaterialParams& preset = kPresets[def.material];
    // Under the same gravity, this scaling makes a body L times larger move in the same way, sqrt(L) times slower.
    const double scale = ball_radius(preset_volume_of(def)) / kPresetRadius;
    const double flow_index = given_or(def.flow_index, preset.flow_index);
    const double bulk_modulus = given_or(def.bulk_modulus, preset.bulk_modulus * scale);
    constexpr double kMostStrain = 0.05; // to which a preset's stickiness may stretch soft goo
    return {.density = given_or(def.density, preset.density),
            .bulk_modulus = bulk_modulus,
            .shear_modulus = given_or(def.shear_modulus, preset.shear_modulus * scale),
            .yield_stress = given_or(def.yield_stress, preset.yield_stress * scale),
            .viscosity = given_or(def.viscosity, preset.viscosity * std::pow(scale, 1 + flow_index / 2)),
            .flow_index = flow_index,
            .surface_tension = given_or(def.surface_tension, preset.surface_tension * scale * scale),
            .stickiness = given_or(def.stickiness, min(preset.stickiness * scale, kMostStrain * bulk_modulus))};
}

double stringiness_of(const OozeGooDef& def) { return given_or(def.stringiness, kStringiness[def.material]); }

Look look_of(const OozeGooDef& def) {
    const Look& preset = kLooks[def.look];
    const double scale = ball_radius(preset_volume_of(def)) / kPresetRadius;
    Look look = {.scattering = float(given_or(def.scattering, preset.scattering / scale)),
                 .ior = float(given_or(def.ior, preset.ior)),
                 .dispersion = float(given_or(def.dispersion, preset.dispersion)),
                 .roughness = float(given_or(def.roughness, preset.roughness)),
                 .emission = load3(def.emission),
                 .bubbles = def.bubbles};
    for (int i = 0; i < 3; ++i) look.absorption[i] = float(given_or(def.absorption[i], preset.absorption[i] / scale));
    return look;
}

Look mixed(Look look, const Look& other, float fraction) {
    look.absorption = mix(look.absorption, other.absorption, fraction);
    look.scattering = mix(look.scattering, other.scattering, fraction);
    look.emission = mix(look.emission, other.emission, fraction);
    look.bubbles = min(look.bubbles + other.bubbles, kMaxBubbles);
    return look;
}

GooHandling handling_of(const OozeGooDef& def) {
    // Enough to reach two body widths per second within a quarter of a width.
    const double acceleration = max(12.0, 40 * ball_radius(def.volume));
    return {.hold = given_or(def.hold, def.material == OOZE_MATERIAL_SLIME && def.volume > 0 ? 1 : 0),
            .squash = def.squash,
            .acceleration = given_or(def.acceleration, acceleration),
            .air_control = def.air_control,
            .jump_buffer = def.jump_buffer,
            .jump_grace = def.jump_grace,
            .jiggle = def.jiggle,
            .climbs = def.climbs != 0,
            .plane_normal = normalize_or(load3(def.plane), vec3(0)),
            .plane_thickness = given_or(def.plane_thickness, 0)};
}

double melted_viscosity(const GooBody& body) {
    const MaterialParams& s = body.material;
    return 0.25 * s.density * std::pow(body.radius / kPresetRadius, 1 + s.flow_index / 2);
}

} // namespace ooze
