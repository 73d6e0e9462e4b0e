#include "stage/scene/soft_bodies.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

namespace stage {
namespace {

/// Reads a soft body's shape, and returns the longest side in metres.
double read_shape(const TableReader& table, dvec3 scale, ModelFiles& models, SceneSoft& soft) {
    OozeSoftDef& def = soft.def;
    if (int(table.has("mesh")) + int(table.has("box")) + int(table.has("sphere")) > 1)
        table.source().refuse(table.has("sphere") ? "sphere" : "box",
                              "a soft body takes only one of mesh, box and sphere");
    def.shape = table.has("mesh") ? OOZE_SOFT_MODEL : table.has("sphere") ? OOZE_SOFT_SPHERE : OOZE_SOFT_BOX;
    // Bodies of one shape share their springs at any size.
    def.scale = float(scale.x);
    scale /= scale.x;
    vec3 size = make_vec3(def.box) * vec3(scale);
    put3(size, def.box);
    if (def.shape == OOZE_SOFT_SPHERE) {
        if (scale != dvec3(1))
            table.source().refuse("scale", "a soft sphere takes one number for its scale; use a mesh for an egg");
        size = vec3(2 * def.sphere);
    } else if (def.shape == OOZE_SOFT_MODEL) {
        soft.model = models.read(table, {.scale = scale});
        vec3 low(1e30f), high(-1e30f);
        for (const vec3& position : soft.model->mesh.positions) {
            low = min(low, position);
            high = max(high, position);
        }
        size = high - low;
    }
    return def.scale * std::max({size.x, size.y, size.z});
}

} // namespace

std::vector<SceneSoft> read_softs(const TableReader& table, const std::string& name, ModelFiles& models, int seed) {
    SceneSoft soft = {.name = name};
    ooze_soft_def_init(&soft.def, sizeof soft.def);
    table.settings(OOZE_DEF_SOFT, &soft.def);
    const glm::quat rotation = table.rotation();
    const dvec3 scale = *table.vector_or_number("scale");
    if (const std::optional<vec3> color = table.color("color")) {
        put3(*color, soft.def.color);
        soft.def.color[3] = 1;
    }
    for (const std::vector<double>& row : table.rows("pins")) soft.pins.push_back(make_vec3(row.data()));
    soft.pin_radius = *table.number("pin_radius");
    const dvec3 copies = table.vector("copies").value_or(dvec3(1));
    const std::optional<dvec3> spacing = table.vector_or_number("spacing");
    const double jumble = *table.number("jumble");
    if (name.empty()) table.source().refuse("name", R"(each [[soft]] needs a name, as in name = "jelly")");
    if (table.has("stiffness") && table.has("spring_constant"))
        table.source().refuse("spring_constant", "a soft body takes stiffness or spring_constant, not both");
    if (const double max_copies = section("soft").key("copies").range.max; copies.x * copies.y * copies.z > max_copies)
        table.source().refuse(
            "copies", fmt::format("copies must be three whole numbers whose product is at most {}", max_copies));
    soft.source = std::make_shared<TableSource>(table.source());
    const double size = read_shape(table, scale, models, soft);
    const dvec3 step = spacing.value_or(dvec3((jumble > 0 ? 1.8 : 1.25) * size));

    std::mt19937 random(seed);
    const auto tilt = [&] { return glm::radians(jumble) * (double(random()) / 0x1p31 - 1); };
    const glm::ivec3 counts = copies;
    std::vector<SceneSoft> all(size_t(counts.x) * counts.y * counts.z, soft);
    for (int i = 0; SceneSoft & copy : all) {
        const glm::ivec3 cell(i % counts.x, i / (counts.x * counts.z), i / counts.x % counts.z);
        const dvec3 offset = step * (dvec3(cell) - dvec3(copies.x - 1, 0, copies.z - 1) / 2.0);
        put3(make_vec3(soft.def.position) + offset, copy.def.position);
        put4(glm::quat(dquat(dvec3{tilt(), tilt(), tilt()})) * rotation, copy.def.orientation);
        for (dvec3& pin : copy.pins) pin += offset;
        if (table.has("copies")) copy.name = fmt::format("{}-{}", name, i + 1);
        ++i;
    }
    return all;
}

} // namespace stage
