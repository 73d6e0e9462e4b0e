#include "nodes/presets.h"

namespace godot {

ClassInfo PresetResource::declare_material() {
    ClassInfo type = {"OozeMaterial",
                      "Resource",
                      "Resource",
                      "How goo flows, springs and sticks together.",
                      "A preset is scaled to each body's size, and a value that is not -1 replaces the preset's. "
                      "[code]addons/ooze/materials[/code] has one of each.",
                      make_instance<PresetResource>};
    add_settings(type, OOZE_DEF_GOO, "Material");
    return type;
}

ClassInfo PresetResource::declare_look() {
    ClassInfo type = {"OozeLook",
                      "Resource",
                      "Resource",
                      "How slime absorbs, scatters and reflects light.",
                      "A preset is scaled to each body's size, and a value that is not -1 replaces the preset's. "
                      "[code]addons/ooze/looks[/code] has one of each.",
                      make_instance<PresetResource>};
    add_settings(type, OOZE_DEF_GOO, "Look");
    type.add({"tinted", kBool, false, "If true, [member tint] replaces [member absorption]."});
    type.add({"tint", kColor, Color{{0.3f, 0.85f, 0.35f, 1}},
              "The colour of white light that has crossed the body, or that a cloudy body has scattered.",
              PropertyHint::kNoAlpha});
    return type;
}

void add_look(ClassInfo& type) {
    type.add_object("look", "OozeLook",
                    "How the body absorbs, scatters and reflects light. With no look, the teal preset is used.");
}

void write_preset(const Variant& resource, OozeDefKind definition, void* def, float size) {
    const auto* preset = ExtensionInstance::find_as<PresetResource>(resource);
    if (preset == nullptr) return;
    write_settings(*preset, OOZE_DEF_GOO, definition, def);
    if (!resource.is_a("OozeLook") || !(*preset)["tinted"].is_true()) return;
    OozeGooDef look = default_def(ooze_goo_def_init);
    look.volume = std::clamp(size * size * size, 1e-6f, 1e3f);
    write_settings(*preset, OOZE_DEF_GOO, OOZE_DEF_GOO, &look);
    check(ooze_def_resolve(OOZE_DEF_GOO, &look));
    // Light leaves a cloudy body long before it has crossed it. The inverse of a deep layer's reflectance, as in
    // shaders/ooze_goo.glsl, gives the absorption with which that light has the tint.
    const vec3 tint = clamp(vec3((*preset)["tint"].as<Color>().linear()), 1e-3f, 1.0f);
    const vec3 root = min((1.0f - tint) / (1.0f + 1.17f * tint), 0.95f);
    const vec3 absorption =
        max(abs(log(tint)) / std::max(size, 1e-4f), look.scattering * root * root / (1.0f - root * root));
    write_setting(property_of(definition, "absorption"), absorption, definition, def);
}

OozeGooDef resolved_look(const Variant& look, float size) {
    OozeGooDef def = default_def(ooze_goo_def_init);
    def.volume = 0.5f * size * size * size;
    write_preset(look, OOZE_DEF_GOO, &def, size);
    check(ooze_def_resolve(OOZE_DEF_GOO, &def));
    return def;
}

float volume_of(SharedWorld& world, OozeGooId goo) {
    auto def = world.get<OozeGooDef>(ooze_goo_get_def, goo);
    check(ooze_def_resolve(OOZE_DEF_GOO, &def));
    return float(world.get<OozeGooState>(ooze_goo_get_state, goo).mass / def.density);
}

} // namespace godot
