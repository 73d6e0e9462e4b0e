// The JSON atlases: TexturePacker's hash and array, which Aseprite and Animate also write; its layouts for Phaser 3,
// PixiJS, Godot and EaselJS; and Animate's spritemap.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "stage/errors.h"
#include "stage/sprites/aseprite.h"
#include "stage/text.h"

namespace stage {
namespace {

using Json = nlohmann::ordered_json;

/// A number, or a string that holds one, as Aseprite writes a tag's `repeat`.
double json_number(const Json& value) {
    const std::vector<double> numbers =
        value.is_string() ? numbers_in(value.get<std::string>()) : std::vector<double>();
    return numbers.size() == 1 ? numbers[0] : value.get<double>();
}

glm::ivec2 json_pixels(const Json& object, const char* x, const char* y) {
    return whole_pixels(json_number(object.at(x)), json_number(object.at(y)));
}

int json_count(const Json& value) {
    const double number = json_number(value);
    if (!(std::abs(number) <= 1e6)) throw BadInput(fmt::format("it has {:g} for a frame or a count", number));
    return int(number);
}

std::vector<double> flattened_rows(const Json& rows) {
    std::vector<double> numbers;
    for (const Json& row : rows) numbers.insert(numbers.end(), row.begin(), row.end());
    return numbers;
}

AtlasRegion::Rotation json_rotation(const Json& entry) {
    return entry.value("rotated", false) ? AtlasRegion::Rotation::kClockwise : AtlasRegion::Rotation::kNone;
}

AtlasPage json_page(const Json& meta) {
    return {meta.value("image", ""), meta.value("normalMap", ""), meta.value("transmittanceMap", "")};
}

AtlasRegion region_from_frame(const Json& entry, const std::string& key) {
    AtlasRegion region = {.name = entry.value("filename", key),
                          .corner = json_pixels(entry.at("frame"), "x", "y"),
                          .seconds = float(std::clamp(json_number(entry.value("duration", Json(0))), 0.0, 1e9) / 1000)};
    region.set_upright_size(json_pixels(entry["frame"], "w", "h"), json_rotation(entry));
    if (entry.contains("sourceSize")) region.source_size = json_pixels(entry["sourceSize"], "w", "h");
    if (const auto trimmed = entry.find("spriteSourceSize"); trimmed != entry.end()) {
        region.offset = json_pixels(*trimmed, "x", "y");
        // Aseprite's inner padding is part of `frame`, but not of the sprite.
        const glm::ivec2 padding =
            trimmed->contains("w") ? region.upright_size() - json_pixels(*trimmed, "w", "h") : glm::ivec2(0);
        if (padding.x > 0 && padding.x == padding.y && padding.x % 2 == 0) {
            region.corner += padding / 2;
            region.size -= padding;
        }
    }
    for (const char* name : {"pivot", "anchor"}) {
        if (entry.contains(name))
            region.pivot = vec2(entry[name].at("x").get<float>(), entry[name].at("y").get<float>()) *
                           vec2(entry.contains("sourceSize") ? region.source_size : region.upright_size());
    }
    if (entry.contains("triangles"))
        region.triangles = triangle_corners(flattened_rows(entry.at("verticesUV")), flattened_rows(entry["triangles"]));
    return region;
}

/// TexturePacker gives a rotated frame's size upright. A file gives it as stored if only that fits the untrimmed
/// frames.
void settle_rotated_sizes(std::vector<AtlasRegion>& regions) {
    bool fits_upright = true, fits_stored = true;
    for (const AtlasRegion& region : regions) {
        if (region.rotation == AtlasRegion::Rotation::kNone) continue;
        fits_upright = fits_upright && all(lessThanEqual(region.offset + region.upright_size(), region.source_size));
        fits_stored = fits_stored && all(lessThanEqual(region.offset + region.size, region.source_size));
    }
    if (fits_upright || !fits_stored) return;
    for (AtlasRegion& region : regions) region.size = region.upright_size();
}

/// `page` has "frames" as a hash or an array, or Godot's "sprites". `meta` names its image.
void add_json_page(AtlasFile& atlas, const Json& page, const Json& meta) {
    const size_t first = atlas.regions.size();
    if (page.contains("sprites")) {
        for (const Json& sprite : page["sprites"]) {
            const glm::ivec2 size = json_pixels(sprite.at("region"), "w", "h");
            atlas.regions.push_back({.name = sprite.at("filename"),
                                     .corner = json_pixels(sprite["region"], "x", "y"),
                                     .size = size,
                                     .offset = json_pixels(sprite.at("margin"), "x", "y"),
                                     .source_size = size + json_pixels(sprite["margin"], "w", "h")});
        }
    } else {
        for (const auto& item : page.at("frames").items())
            atlas.regions.push_back(region_from_frame(item.value(), item.key()));
    }
    for (size_t i = first; i < atlas.regions.size(); ++i) atlas.regions[i].page = atlas.pages.size();
    atlas.pages.push_back(json_page(meta));
}

AsepriteMeta aseprite_meta(const Json& meta) {
    AsepriteMeta read = {meta.contains("version") && meta["version"].is_string() ? meta["version"].get<std::string>()
                                                                                 : ""};
    for (const Json& entry : meta.value("frameTags", Json::array())) {
        const std::string direction = entry.value("direction", "forward");
        AtlasTag tag = {.name = entry.at("name"),
                        .is_pingpong = direction.starts_with("pingpong"),
                        .repeats = json_count(entry.value("repeat", Json(0)))};
        if (!std::set<std::string>{"forward", "reverse", "pingpong", "pingpong_reverse"}.contains(direction))
            tag.refusal = fmt::format(
                R"(its direction is "{}" but must be forward, reverse, pingpong or pingpong_reverse)", direction);
        const int from = json_count(entry.at("from")), to = json_count(entry.at("to"));
        if (from < 0) throw BadInput(fmt::format(R"(the tag "{}" starts at frame {})", tag.name, from));
        read.tags.push_back({std::move(tag), from, to, direction.ends_with("reverse")});
    }
    for (const Json& layer : meta.value("layers", Json::array()))
        read.layers.push_back({layer.at("name"), layer.value("blendMode", "normal")});
    if (std::max(read.tags.size(), read.layers.size()) > kMaxAtlasFrames)
        throw BadInput(fmt::format("it lists more than {} tags or layers", kMaxAtlasFrames));
    return read;
}

/// This format gives sizes as stored on the page.
AtlasFile read_spritemap(const Json& root) {
    AtlasFile atlas = {{json_page(root.value("meta", Json::object()))}};
    for (const Json& entry : root.at("ATLAS").at("SPRITES")) {
        const Json& sprite = entry.at("SPRITE");
        atlas.regions.push_back({.name = sprite.at("name"),
                                 .corner = json_pixels(sprite, "x", "y"),
                                 .size = json_pixels(sprite, "w", "h"),
                                 .rotation = json_rotation(sprite)});
    }
    return atlas;
}

/// An animation is a frame, [first, last, next, speed], or an object with those. `next` is false for one that stops.
AtlasTag easel_tag(const std::string& name, const Json& entry, int frame_count) {
    AtlasTag tag = {name};
    Json next = true;
    if (entry.is_object()) {
        for (const Json& frame : entry.at("frames")) tag.frames.push_back(json_count(frame));
        next = entry.value("next", next);
        tag.speed = entry.value("speed", 1.0f);
    } else {
        const Json range = entry.is_array() ? entry : Json::array({entry});
        const int last = std::min(json_count(range.at(range.size() > 1 ? 1 : 0)), frame_count);
        for (int frame = std::max(json_count(range[0]), -1); frame <= last; ++frame) tag.frames.push_back(frame);
        if (range.size() > 2) next = range[2];
        if (range.size() > 3) tag.speed = range[3];
    }
    if (std::ranges::any_of(tag.frames, [&](int frame) { return frame < 0 || frame >= frame_count; }) ||
        !(tag.speed > 0))
        throw BadInput(fmt::format(R"(the animation "{}" must have frames from 0 to {}, and a speed above 0)", name,
                                   frame_count - 1));
    tag.repeats = int(next == false || next.is_null());
    if (next.is_string() && next != name)
        tag.refusal = fmt::format(R"(its "next" goes on to "{}", which Ooze cannot do; list its frames in play)",
                                  next.get<std::string>());
    return tag;
}

/// A frame is [x, y, width, height, image, pivot x, pivot y].
AtlasFile read_easel(const Json& root) {
    AtlasFile atlas;
    for (const Json& image : root.at("images")) atlas.pages.push_back({image});
    const double rate = root.value("framerate", 0.0);
    for (const Json& entry : root.at("frames")) {
        std::vector<double> numbers = entry;
        numbers.resize(7);
        if (!(numbers[4] >= 0 && numbers[4] < double(atlas.pages.size())))
            throw BadInput(fmt::format("a frame is on image {:g}, which it does not list", numbers[4]));
        atlas.regions.push_back({.name = std::to_string(atlas.regions.size()),
                                 .page = size_t(numbers[4]),
                                 .corner = whole_pixels(numbers[0], numbers[1]),
                                 .size = whole_pixels(numbers[2], numbers[3]),
                                 .pivot = whole_pixels(numbers[5], numbers[6]),
                                 .seconds = rate > 1e-3 ? float(1 / rate) : 0});
    }
    const Json animations = root.value("animations", Json::object());
    for (const auto& item : animations.items()) {
        // TexturePacker names each frame by an animation of that frame alone.
        AtlasTag tag = easel_tag(item.key(), item.value(), int(atlas.regions.size()));
        if (tag.frames.size() == 1 && atlas.regions[tag.frames[0]].name == std::to_string(tag.frames[0]))
            atlas.regions[tag.frames[0]].name = tag.name;
        else
            atlas.tags.push_back(std::move(tag));
    }
    return atlas;
}

AtlasFile read_frames(const Json& root) {
    const Json meta = root.value("meta", Json::object());
    if (const double version = meta.value("oozeVersion", 1.0); version > kAtlasVersion)
        throw BadInput(fmt::format("it has version {:g}, but this Ooze reads up to {}", version, kAtlasVersion));
    AtlasFile atlas = {.related_files = meta.value("related_multi_packs", std::vector<std::string>())};
    if (root.contains("frames")) {
        add_json_page(atlas, root, meta);
    } else if (root.contains("textures")) {
        for (const Json& texture : root["textures"]) add_json_page(atlas, texture, texture);
    } else {
        throw BadInput(R"(it is not the JSON of an atlas: it has no "frames", "textures" or "ATLAS")");
    }
    if (atlas.regions.size() > kMaxAtlasFrames)
        throw BadInput(fmt::format("it lists more than {} frames", kMaxAtlasFrames));
    settle_rotated_sizes(atlas.regions);
    const bool is_aseprite = meta.contains("frameTags") || meta.contains("layers") ||
                             meta.value("app", "").find("aseprite") != std::string::npos;
    if (is_aseprite) add_aseprite_timeline(atlas, aseprite_meta(meta));
    const Json animations = root.value("animations", Json::object());
    for (const auto& item : animations.items())
        atlas.animations.emplace_back(item.key(), item.value().get<std::vector<std::string>>());
    return atlas;
}

} // namespace

AtlasFile parse_json_atlas(const std::string& text) try {
    require_shallow_json(text);
    // Keeping keys in order takes time with the square of their number, so too many are refused as they come.
    const auto count = [keys = std::vector<int>(), objects = 0](int depth, Json::parse_event_t event,
                                                                const Json& /*value*/) mutable {
        keys.resize(std::max(keys.size(), size_t(depth) + 2));
        if (event == Json::parse_event_t::object_start) keys[depth + 1] = 0;
        if ((event == Json::parse_event_t::key && ++keys[depth] > 2 * kMaxAtlasFrames) ||
            (event == Json::parse_event_t::object_end && ++objects > 16 * kMaxAtlasFrames))
            throw BadInput(fmt::format("it lists more than {} frames", kMaxAtlasFrames));
        return true;
    };
    const Json root = Json::parse(text, count);
    if (root.contains("AN") || root.contains("ANIMATION"))
        throw BadInput(
            "it is the Animation.json of Animate's Texture Atlas, whose timeline of moving symbols Ooze cannot play; "
            "use Generate Sprite Sheet, or give spritemap1.json for the symbols alone");
    if (root.contains("ATLAS")) return read_spritemap(root);
    const auto frames = root.find("frames");
    const bool is_easel = root.contains("images") && frames != root.end() && frames->is_array() && !frames->empty() &&
                          frames->front().is_array();
    return is_easel ? read_easel(root) : read_frames(root);
} catch (const Json::exception& error) {
    const std::string_view why = error.what();
    throw BadInput(fmt::format("it is not the JSON of an atlas:{}", why.substr(why.find(']') + 1)));
}

} // namespace stage
