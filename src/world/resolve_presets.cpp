#include "world/resolve_presets.h"

#include "goo/presets.h"
#include "sprite/looks.h"
#include "world/bodies/crawler_bodies.h"

namespace ooze {
namespace {

template <class Def, class AnyLook>
void put_look(const AnyLook& look, Def& def) {
    store3(look.absorption, def.absorption);
    def.scattering = look.scattering;
    def.ior = look.ior;
    def.roughness = look.roughness;
    if constexpr (std::is_same_v<AnyLook, ooze::Look>) def.dispersion = look.dispersion;
}

} // namespace

OozeGooDef resolved(OozeGooDef def) {
    const MaterialParams s = material_params_of(def);
    const GooHandling handling = handling_of(def);
    put_look(look_of(def), def);
    def.density = float(s.density);
    def.bulk_modulus = float(s.bulk_modulus);
    def.shear_modulus = float(s.shear_modulus);
    def.yield_stress = float(s.yield_stress);
    def.viscosity = float(s.viscosity);
    def.flow_index = float(s.flow_index);
    def.surface_tension = float(s.surface_tension);
    def.stickiness = float(s.stickiness);
    def.stringiness = float(stringiness_of(def));
    def.stretch_curve = curve_or_default(def.stretch_curve, kDefaultStretchKeys);
    def.release_curve = curve_or_default(def.release_curve, kDefaultReleaseKeys);
    def.stride = float(given_or(def.stride, GooGait::kStrideRadii * ball_radius(preset_volume_of(def))));
    def.hold = float(handling.hold);
    def.acceleration = float(handling.acceleration);
    return def;
}

OozeSpriteDef resolved(OozeSpriteDef def) {
    const sprite::Look look = sprite::look_of(def);
    put_look(look, def);
    def.paint = look.paint;
    return def;
}

OozeCrawlerDef resolved(OozeCrawlerDef def) {
    def.stretch_curve = curve_or_default(def.stretch_curve, kDefaultStretchKeys);
    def.release_curve = curve_or_default(def.release_curve, kDefaultReleaseKeys);
    if (def.goo.generation != 0 && def.radius == OOZE_FROM_PRESET) return def;
    const CrawlerSize size(def);
    put_look(look_for(def, size.volume()), def);
    def.radius = float(size.radius);
    def.step_height = float(size.step_height);
    def.reach = float(size.reach);
    return def;
}

} // namespace ooze
