#include "stage/scene/goos.h"

#include <fmt/format.h>

#include <algorithm>

#include "stage/import/rig.h"

namespace stage {
namespace {

void read_stain(const TableReader& goo, OozeGooDef& def) {
    def.stain = int(goo.is_table("stain") || goo.flag("stain").value_or(false));
    if (!goo.is_table("stain")) return;
    const TableReader table = goo.table("stain");
    if (table.has("width")) def.stain_width = float(*table.number("width"));
    if (table.has("tint")) put3(*table.color("tint"), def.stain_tint);
    def.stain_seconds = float(*table.number("seconds"));
    def.max_stains = int(*table.number("max_marks"));
}

void read_eyes(const TableReader& goo_table, SceneGoo& goo) {
    OozeGooDef& def = goo.def;
    def.eyes = int(goo_table.is_table("eyes") || goo_table.flag("eyes").value_or(false));
    if (!goo_table.is_table("eyes")) return;
    const TableReader table = goo_table.table("eyes");
    def.eye_count = int(*table.number("count"));
    def.eye_size = float(*table.number("size"));
    if (table.has("spacing")) def.eye_spacing = float(*table.number("spacing"));
    for (int axis = 0; axis < 2 && table.has("place"); ++axis)
        def.eye_place[axis] = float((*table.pair("place"))[axis]);
    if (table.has("color")) put3(*table.color("color"), def.eye_color);
    if (table.has("iris")) put3(*table.color("iris"), def.iris_color);
    goo.gaze = read_gaze(table, "target");
}

} // namespace

GazeTarget read_gaze(const TableReader& table, const std::string& key) {
    return table.is_text(key) ? GazeTarget{{}, table.text(key).value_or("")} : GazeTarget{table.vector(key), {}};
}

ClipChoice read_clip(const TableReader& table, const std::string& key, const std::shared_ptr<const Rig>& rig) {
    if (!rig || rig->clips.empty())
        table.source().refuse(key, key + " needs a goo whose shape is a file with animation clips");
    // A clip with no name goes by its number.
    std::vector<std::string> names;
    names.reserve(rig->clips.size());
    for (const Rig::Clip& clip : rig->clips)
        names.push_back(clip.name.empty() ? std::to_string(names.size()) : clip.name);
    const std::string name = table.text(key).value_or("");
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        table.source().refuse(key, fmt::format(R"({} is "{}" but must name one of the shape's clips: {})", key, name,
                                               fmt::join(names, ", ")));
    }
    return {rig, size_t(found - names.begin())};
}

SceneGoo read_goo(const TableReader& table, ShapeChoice shape, ModelFiles& models) {
    SceneGoo goo = {table.source()};
    ooze_goo_def_init(&goo.def, sizeof goo.def);
    table.settings(OOZE_DEF_GOO, &goo.def);
    goo.def.shape = shape.shape;
    goo.mesh = std::move(shape.mesh);
    goo.trail = read_trail(table, false, models.folder());
    read_stain(table, goo.def);
    read_eyes(table, goo);
    goo.stretch_curve = read_curve(table, "stretch_curve");
    goo.release_curve = read_curve(table, "release_curve");
    goo.face = read_texture(table, "face", models.folder());
    goo.pattern = read_texture(table, "pattern", models.folder());
    if (table.has("animation")) goo.animation = read_clip(table, "animation", goo.mesh.rig);
    if (!*table.flag("painted")) return goo;
    if (goo.def.shape == OOZE_SHAPE_MESH)
        goo.model = models.read(table, {}, "shape");
    else
        models.warnings.push_back(
            table.source().describe("painted", "warning: only a shape from a mesh file has paint"));
    return goo;
}

} // namespace stage
