#include "stage/look.h"

#include <fmt/core.h>

#include <array>

#include "stage/table_reader.h"

namespace stage {
namespace {

constexpr size_t kMaxLights = 32; // their shadows share one image

std::optional<vec3> read_direction(TableReader& table) {
    const std::optional<dvec3> direction = table.vector("direction", kPlace);
    if (!direction) return {};
    if (length(*direction) < 1e-9)
        table.source().refuse("direction", "direction is zero but must point somewhere, as in [-1, -2, -1]");
    return normalize(*direction);
}

vec3 read_intensity(TableReader& table, double otherwise, double most) {
    return table.color("color").value_or(vec3(1)) * float(table.number("intensity", {0, most}).value_or(otherwise));
}

void read_sky(TableReader table, const std::filesystem::path& folder, Lighting& lighting) {
    lighting.sky_color = table.color("color");
    lighting.sky_intensity = float(table.number("intensity", {0, 1e4}).value_or(1));
    const std::optional<std::string> file = table.text("image");
    table.finish();
    if (!file) return;
    if (lighting.sky_color) table.source().refuse("image", "the sky takes only one of color and image");
    try {
        lighting.sky_image = read_panorama(folder / *file);
    } catch (const BadInput& error) {
        table.source().refuse("image",
                              fmt::format(R"(cannot read the sky "{}": {})", (folder / *file).string(), error.what()));
    }
}

SceneLight read_light(TableReader& table) {
    OozeLight light{};
    const std::optional<vec3> direction = read_direction(table);
    light.kind = direction || table.has("angle") ? OOZE_LIGHT_SPOT : OOZE_LIGHT_POINT;
    put3(table.vector("position", kPlace).value_or(dvec3(0, 2, 0)), light.position);
    put3(direction.value_or(vec3(0, -1, 0)), light.direction);
    put3(read_intensity(table, 10, 1e9), light.intensity);
    light.outer_angle = float(table.number("angle", {0.1, 180}).value_or(30));
    light.inner_angle = 0.75f * light.outer_angle;
    light.range = float(table.number("range", {0, kSize.max}).value_or(0));
    const bool casts_shadows = table.flag("shadows").value_or(true);
    table.finish();
    return {light, casts_shadows};
}

} // namespace

Lighting read_lighting(TableReader& root, const std::filesystem::path& folder) {
    Lighting lighting;
    read_sky(root.table("sky"), folder, lighting);

    TableReader sun = root.table("sun");
    lighting.sun_direction = read_direction(sun).value_or(lighting.sun_direction);
    lighting.sun_irradiance = read_intensity(sun, lighting.sun_irradiance.x, 1e4);
    sun.finish();

    for (TableReader& table : root.tables("light")) {
        if (lighting.lights.size() == kMaxLights)
            table.source().refuse("", fmt::format("a scene may have at most {} lights", kMaxLights));
        lighting.lights.push_back(read_light(table));
    }

    TableReader fog = root.table("fog");
    lighting.fog_color = fog.color("color").value_or(lighting.fog_color);
    lighting.fog_density = float(fog.number("density", {0, 1e6}).value_or(root.has("fog") ? 0.02 : 0));
    fog.finish();
    return lighting;
}

RenderSettings read_render(TableReader table) {
    // In the order of their enums.
    constexpr std::array kStyles = {"march", "splat", "auto"};
    constexpr std::array kViews = {"none", "particles", "blocks", "normals", "thickness", "mold", "level", "springs"};
    RenderSettings render;
    render.goo = OozeGooStyle(table.choice("goo", kStyles).value_or(render.goo));
    render.debug = OozeDebugView(table.choice("debug", kViews).value_or(render.debug));
    render.taa = table.flag("taa").value_or(render.taa);
    render.samples = table.whole_number("samples", {1, 256}).value_or(render.taa ? 1 : render.samples);
    render.exposure = float(table.number("exposure", kSize).value_or(render.exposure));
    render.bloom = float(table.number("bloom", {0, 10}).value_or(render.bloom));
    table.finish();
    return render;
}

} // namespace stage
