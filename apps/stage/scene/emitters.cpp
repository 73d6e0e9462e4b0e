#include "stage/scene/emitters.h"

#include <fmt/format.h>

#include <utility>

namespace stage {
namespace {

void read_noise(const TableReader& table, OozeEmitterDef& def) {
    put3(*table.vector("speed"), def.noise_speed);
    def.noise_frequency = float(*table.number("frequency"));
    def.noise_amplitude = float(*table.number("amplitude"));
    def.noise_abs = float(*table.number("abs"));
    def.noise_curl = float(*table.number("curl"));
}

/// Reads where the particles come from. Each kind of source has a key of the same name.
void read_source(const TableReader& table, SceneEmitter& emitter) {
    const OozeSetting& setting = *ooze_setting(OOZE_DEF_EMITTER, 0);
    const std::span sources(setting.choices, size_t(setting.max) + 1);
    bool is_found = false;
    for (int source = 0; source < int(sources.size()); ++source) {
        if (!table.has(sources[source])) continue;
        if (std::exchange(is_found, true))
            table.source().refuse(sources[source],
                                  fmt::format("particles come from only one of {}", fmt::join(sources, ", ")));
        emitter.def.source = source;
        if (source > OOZE_FROM_GRID) emitter.source_body = table.text(sources[source]).value_or("");
    }
}

} // namespace

SceneEmitter read_emitter(const TableReader& table, const std::string& name, ModelFiles& models) {
    SceneEmitter emitter = {.source = table.source(), .name = name};
    OozeEmitterDef& def = emitter.def;
    ooze_emitter_def_init(&def, sizeof def);
    read_source(table, emitter);
    if (def.source == OOZE_FROM_SPLASH) {
        def.rate = 3000;
        def.lifetime = 0.8f;
        def.gravity = 1;
    }
    table.settings(OOZE_DEF_EMITTER, &def);
    put4(table.rotation(), def.orientation);
    put3(*table.vector_or_number("scale"), def.scale);
    const vec2 sizes = table.pair("size").value_or(glm::dvec2(emitter.source_body.empty() ? def.sizes[0] : 0.02));
    def.sizes[0] = std::min(sizes.x, sizes.y);
    def.sizes[1] = std::max(sizes.x, sizes.y);
    def.draw = table.choice("draw");
    const std::optional<vec4> first = table.color_with_alpha("color_a"), second = table.color_with_alpha("color_b");
    put4(first.value_or(second.value_or(vec4(1))), def.color_a);
    put4(second.value_or(first.value_or(vec4(1))), def.color_b);
    for (const std::vector<double>& row : table.rows("gradient"))
        put4(vec4(glm::make_vec4(&row[1])), emitter.gradient.emplace_back(OozeColorKey{float(row[0])}).color);
    read_noise(table.table("noise"), def);
    if (name.empty()) table.source().refuse("name", R"(each [[particles]] needs a name, as in name = "motes")");
    if (table.has("mesh") && table.has("draw"))
        table.source().refuse("mesh", "particles take a mesh or draw, not both");
    if (table.has("mesh")) {
        def.draw = OOZE_DRAW_MODEL;
        emitter.model = models.read(table, {});
    }
    emitter.texture = read_texture(table, "texture", models.folder());
    return emitter;
}

} // namespace stage
