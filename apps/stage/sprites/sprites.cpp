#include "stage/sprites/sprites.h"

#include <fmt/format.h>

#include <algorithm>

#include "stage/scene/models.h"

#include "stage/files.h"

namespace stage {
namespace {

template <class Find>
auto with_error_context(const TableReader& table, const char* key, const Find& find) {
    try {
        return find();
    } catch (const BadInput& error) {
        table.source().refuse(key, error.what());
    }
}

/// Plays the tags in sequence. Unless the scene sets `loop`, the animation stops if the last tag has a repeat count.
SceneAnimation animation_of(const TableReader& table, const Atlas& atlas, const std::vector<AtlasTag>& tags) {
    constexpr double kDefaultFps = 8;
    const std::optional<double> fps = table.number("fps");
    SceneAnimation animation = {.loops = *table.flag("loop") &&
                                         (table.has("loop") || tags.empty() || tags.back().repeats == 0)};
    for (const AtlasTag& tag : tags) {
        const bool loops = tags.size() == 1 ? animation.loops : tag.repeats == 0;
        for (const int frame : with_error_context(table, "play", [&] { return tag.sequence(loops); })) {
            const double listed = atlas.regions[frame].seconds;
            animation.keys.push_back(
                {frame, float(fps ? 1 / *fps : (listed > 0 ? listed : 1 / kDefaultFps) / tag.speed)});
        }
    }
    return animation;
}

/// A sheet with frame durations plays by default, unless the scene chooses a frame or an animation.
SceneAnimation first_animation(const TableReader& table, const Sheet& sheet) {
    const Atlas& atlas = sheet.atlas;
    if (table.has("play") || table.has("frame") || (atlas.regions[0].seconds <= 0 && !table.has("fps")))
        return read_animation(table, sheet);
    const auto tag = std::ranges::find_if(atlas.tags, [](const AtlasTag& any) { return !any.frames.empty(); });
    return animation_of(table, atlas, {tag != atlas.tags.end() ? *tag : atlas.timeline});
}

/// Corrects `position` and `height`, which refer to the atlas's untrimmed frame, for the margins that align the pivots.
void allow_for_margins(OozeSpriteDef& def, const Atlas& atlas, const glm::quat& rotation) {
    const OozeSpriteFrame& frame = atlas.frames[def.frame];
    const AtlasRegion& region = atlas.regions[def.frame];
    const vec2 full(frame.full_size[0], frame.full_size[1]);
    const vec2 source_center =
        vec2(frame.trim[0], frame.trim[1]) - vec2(region.offset) + 0.5f * vec2(region.source_size);
    const vec2 signs(def.flip[0] != 0 ? -1 : 1, def.flip[1] != 0 ? 1 : -1);
    const vec2 shift = signs * (0.5f * full - source_center) * (def.height / float(region.source_size.y));
    put3(make_vec3(def.position) + dvec3(rotation * vec3(shift, 0)), def.position);
    def.height *= full.y / float(region.source_size.y);
}

} // namespace

void SheetFiles::set_painted(const PaintedMaps& painted) {
    if (painted != painted_) {
        painted_ = painted;
        cache_.clear();
    }
}

SheetRequest SheetFiles::request_in(const TableReader& table) const {
    const auto path_at = [&](const char* key) {
        return table.has(key) ? locate(folder_, table.text(key).value_or("")) : "";
    };
    OozeSheetDef def;
    ooze_sheet_def_init(&def, sizeof def);
    table.settings(OOZE_DEF_SHEET, &def);
    SheetRequest request = {path_at("image"),
                            path_at("atlas"),
                            path_at("normal_map"),
                            path_at("transmittance_map"),
                            {},
                            def.green,
                            def.filter,
                            table.flag("keep_background").value_or(table.flag("plain").value_or(false))};
    if (const auto found = painted_.find(table.text("transmittance_map").value_or("")); found != painted_.end())
        request.painted_transmittance = found->second.get();
    if (const std::optional<glm::dvec2> grid = table.pair("grid")) {
        if (table.has("atlas")) table.source().refuse("grid", "grid takes the place of an atlas");
        request.grid = {uint32_t(grid->x), uint32_t(grid->y)};
    }
    return request;
}

std::shared_ptr<const Sheet> SheetFiles::read(const SheetRequest& request, const TableSource& source) {
    const Size grid = request.grid.value_or(Size{});
    std::shared_ptr<const Sheet>& known =
        cache_[fmt::format("{} {} {} {} {}\n{}\n{}\n{}\n{}", grid.width, grid.height, request.green, request.filter,
                           request.keeps_background, request.image.string(), request.atlas.string(),
                           request.normal_map.string(), request.transmittance_map.string())];
    try {
        if (!known) known = std::make_shared<Sheet>(read_sheet(request));
    } catch (const BadSheet& error) {
        source.refuse(source.key_lines.contains(error.key) ? error.key : "image", error.what());
    }
    return known;
}

SceneAnimation read_animation(const TableReader& table, const Sheet& sheet) {
    std::vector<AtlasTag> tags;
    for (const std::string& word : table.words("play"))
        tags.push_back(with_error_context(table, "play", [&] { return sheet.atlas.find_tag(word); }));
    return animation_of(table, sheet.atlas, tags);
}

glm::ivec2 read_flip(const TableReader& table) {
    const int bits = table.choice("flip");
    return {bits & 1, bits >> 1};
}

SceneSprite read_sprite(const TableReader& table, const std::string& name, SheetFiles& sheets) {
    SceneSprite sprite = {.source = table.source(), .name = name};
    OozeSpriteDef& def = sprite.def;
    ooze_sprite_def_init(&def, sizeof def);
    table.settings(OOZE_DEF_SPRITE, &def);
    put4(table.rotation(), def.orientation);
    put4(*table.color_with_alpha("tint"), def.tint);
    put3(*table.color("emission"), def.emission);
    const glm::ivec2 flip = read_flip(table);
    def.flip[0] = flip.x;
    def.flip[1] = flip.y;
    if (def.plain != 0 && !table.has("casts_shadow")) def.casts_shadow = 0;
    const SheetRequest request = sheets.request_in(table);
    const std::vector<std::string> frame = table.words("frame");
    if (name.empty()) table.source().refuse("name", R"(each [[sprite]] needs a name, as in name = "jelly")");
    if (request.image.empty() && request.atlas.empty())
        table.source().refuse("image", R"(each [[sprite]] needs an image, as in image = "slime.png")");
    if (frame.size() > 1) table.source().refuse("frame", "frame must be one name or number; play takes a list");

    sprite.sheet = sheets.read(request, table.source());
    sprite.animation = first_animation(table, *sprite.sheet);
    if (!sprite.animation.keys.empty()) def.frame = sprite.animation.keys[0].frame;
    if (!frame.empty())
        def.frame = with_error_context(table, "frame", [&] { return sprite.sheet->atlas.find_frame(frame[0]); });
    allow_for_margins(def, sprite.sheet->atlas, table.rotation());
    sprite.caustic_texture = read_texture(table, "caustic_texture", sheets.folder());
    return sprite;
}

} // namespace stage
