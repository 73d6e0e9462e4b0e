#include "world/project.h"

#include "bind/settings.h"
#include "device/shared_world.h"

namespace godot {
namespace {

const std::string kWorldSection = "ooze/world/", kQualitySection = "ooze/quality/";

std::vector<PropertyInfo> world_settings() {
    std::vector<PropertyInfo> all;
    for (const char* name :
         {"backend", "max_substeps", "cell_size", "solver", "threads", "sleep", "fall_limit", "seed"})
        all.push_back(property_of(OOZE_DEF_WORLD, name));
    all[0].initial = OOZE_BACKEND_GPU;
    all[0].hint_text = "CPU,GPU";
    all[1].initial = 200; // slow goo is better for a game than slow frames
    return all;
}

std::vector<PropertyInfo> quality_settings() {
    std::vector<PropertyInfo> all;
    for (const char* name : {"quality", "budget_ms", "detail_distance"})
        all.push_back(property_of(OOZE_DEF_QUALITY, name));
    return all;
}

void declare(const std::string& name, const Variant& initial, PropertyHint hint = PropertyHint::kNone,
             const std::string& hint_text = "") {
    const Variant settings = Variant::singleton("ProjectSettings");
    if (!settings.call("has_setting", name).is_true()) settings.call("set_setting", name, initial);
    settings.call("set_initial_value", name, initial);
    settings.call("set_as_basic", name, true);
    settings.call(
        "add_property_info",
        Variant::dictionary({{"name", name}, {"type", initial.type()}, {"hint", hint}, {"hint_string", hint_text}}));
}

} // namespace

void declare_project_settings() {
    for (const PropertyInfo& setting : world_settings())
        declare(kWorldSection + setting.name, setting.initial, setting.hint, setting.hint_text);
    for (const PropertyInfo& setting : quality_settings())
        declare(kQualitySection + setting.name, setting.initial, setting.hint, setting.hint_text);
    declare("ooze/2d/pixels_per_meter", 100.0, PropertyHint::kRange, "1,1000,0.1,or_greater");
    declare("ooze/level/collide_with_meshes", true);
    declare("ooze/rendering/goo_style", OOZE_GOO_AUTO, PropertyHint::kEnum, "March,Splat,Auto");
    declare("ooze/rendering/quality", OOZE_DRAW_MEDIUM, PropertyHint::kEnum, "Low:1,Medium:0,High:2");
    declare("ooze/rendering/receive_sun_shadows", true);
}

OozeWorldDef world_def_of_project() {
    OozeWorldDef def = default_def(ooze_world_def_init);
    for (const PropertyInfo& setting : world_settings())
        write_setting(setting, project_setting(StringName::of(kWorldSection + setting.name)), OOZE_DEF_WORLD, &def);
    store(project_setting("physics/3d/default_gravity").number() *
              project_setting("physics/3d/default_gravity_vector").as<vec3>(),
          def.gravity);
    def.floor = 0;
    def.max_steps = 16; // Godot bounds the ticks of a frame itself, and a tick grows with Engine.time_scale
    def.log = [](void*, const char* warning) { report_warning(warning); };
    return def;
}

OozeQualityDef quality_def_of_project() {
    OozeQualityDef def = default_def(ooze_quality_def_init);
    for (const PropertyInfo& setting : quality_settings())
        write_setting(setting, project_setting(StringName::of(kQualitySection + setting.name)), OOZE_DEF_QUALITY, &def);
    return def;
}

} // namespace godot
