#include "stage/scene/lighting.h"

#include <fmt/format.h>

#include "stage/scene/table_reader.h"

#include "stage/files.h"

namespace stage {
namespace {

constexpr size_t kMaxLights = 32; // their shadows share one image

std::optional<vec3> read_direction(const TableReader& table) {
    const std::optional<dvec3> direction = table.vector("direction");
    if (!direction) return {};
    if (length(*direction) < 1e-9)
        table.source().refuse("direction", "direction is zero but must point somewhere, as in [-1, -2, -1]");
    return normalize(*direction);
}

vec3 read_intensity(const TableReader& table) { return *table.color("color") * float(*table.number("intensity")); }

void read_sky(const TableReader& table, const std::filesystem::path& folder, SkyFiles& skies, Lighting& lighting) {
    lighting.sky_color = table.color("color");
    lighting.sky_intensity = float(*table.number("intensity"));
    const std::optional<std::string> file = table.text("image");
    if (!file) return;
    if (lighting.sky_color) table.source().refuse("image", "the sky takes only one of color and image");
    try {
        if (!skies.contains(*file)) skies[*file] = read_panorama(locate(folder, *file));
        lighting.sky_image = skies[*file];
    } catch (const BadInput& error) {
        table.source().refuse("image",
                              fmt::format(R"(cannot read the sky "{}": {})", (folder / *file).string(), error.what()));
    }
}

SceneLight read_light(const TableReader& table) {
    OozeLight light{};
    const std::optional<vec3> direction = read_direction(table);
    light.kind = direction || table.has("angle") ? OOZE_LIGHT_SPOT : OOZE_LIGHT_POINT;
    put3(*table.vector("position"), light.position);
    put3(direction.value_or(vec3(0, -1, 0)), light.direction);
    put3(read_intensity(table), light.intensity);
    light.outer_angle = float(table.number("angle").value_or(30));
    light.inner_angle = 0.75f * light.outer_angle;
    light.range = float(*table.number("range"));
    const bool casts_shadows = *table.flag("shadows");
    return {light, casts_shadows};
}

} // namespace

Lighting read_lighting(const TableReader& root, const std::filesystem::path& folder, SkyFiles& skies) {
    Lighting lighting;
    read_sky(root.table("sky"), folder, skies, lighting);

    const TableReader sun = root.table("sun");
    lighting.sun_direction = *read_direction(sun);
    lighting.sun_irradiance = read_intensity(sun);

    for (const TableReader& table : root.tables("light")) {
        if (lighting.lights.size() == kMaxLights)
            table.source().refuse("", fmt::format("a scene may have at most {} lights", kMaxLights));
        lighting.lights.push_back(read_light(table));
    }

    const TableReader fog = root.table("fog");
    lighting.fog_color = *fog.color("color");
    lighting.fog_density = float(fog.number("density").value_or(root.has("fog") ? 0.02 : 0));
    return lighting;
}

RenderSettings read_render(const TableReader& table) {
    RenderSettings render;
    render.quality = OozeDrawQuality(table.choice("quality"));
    render.goo = OozeGooStyle(table.choice("goo"));
    render.debug = OozeDebugView(table.choice("debug"));
    render.taa = *table.flag("taa");
    render.samples = int(table.number("samples").value_or(render.taa ? 1 : render.samples));
    render.exposure = float(*table.number("exposure"));
    render.bloom = float(*table.number("bloom"));
    return render;
}

} // namespace stage
