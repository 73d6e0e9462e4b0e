// The XML atlases: Sparrow and Starling's, TexturePacker's generic one, and the property list of cocos2d.
#include <fmt/format.h>

#include <map>
#include <pugixml.hpp>

#include "stage/errors.h"
#include "stage/sprites/atlas_file.h"

namespace stage {
namespace {

glm::ivec2 xml_pixels(const pugi::xml_node& node, const char* x, const char* y) {
    return whole_pixels(node.attribute(x).as_double(), node.attribute(y).as_double());
}

AtlasRegion::Rotation clockwise_if(bool is_rotated) {
    return is_rotated ? AtlasRegion::Rotation::kClockwise : AtlasRegion::Rotation::kNone;
}

AtlasRegion sparrow_region(const pugi::xml_node& node) {
    AtlasRegion region = {.name = node.attribute("name").value(),
                          .corner = xml_pixels(node, "x", "y"),
                          .size = xml_pixels(node, "width", "height"),
                          .rotation = clockwise_if(node.attribute("rotated").as_bool()),
                          .offset = -xml_pixels(node, "frameX", "frameY"),
                          .source_size = xml_pixels(node, "frameWidth", "frameHeight")};
    if (!node.attribute("pivotX").empty())
        region.pivot = vec2(node.attribute("pivotX").as_float(), node.attribute("pivotY").as_float());
    return region;
}

AtlasRegion generic_region(const pugi::xml_node& node) {
    AtlasRegion region = {.name = node.attribute("n").value(),
                          .corner = xml_pixels(node, "x", "y"),
                          .size = xml_pixels(node, "w", "h"),
                          .rotation = clockwise_if(node.attribute("r").as_bool()),
                          .offset = xml_pixels(node, "oX", "oY"),
                          .source_size = xml_pixels(node, "oW", "oH"),
                          .triangles = triangle_corners(numbers_in(node.child_value("verticesUV")),
                                                        numbers_in(node.child_value("triangles")))};
    if (node.attribute("oW").empty()) region.source_size = region.upright_size();
    if (!node.attribute("pX").empty())
        region.pivot =
            vec2(node.attribute("pX").as_float(), node.attribute("pY").as_float()) * vec2(region.source_size);
    return region;
}

AtlasFile read_texture_atlas(const pugi::xml_node& root) {
    AtlasFile atlas = {{{root.attribute("imagePath").value()}}};
    for (const pugi::xml_node& node : root.children("sprite")) atlas.regions.push_back(generic_region(node));
    // Animate writes a symbol's pivot on its first frame alone.
    std::map<std::string, std::optional<vec2>> pivots;
    for (const pugi::xml_node& node : root.children("SubTexture")) {
        AtlasRegion& region = atlas.regions.emplace_back(sparrow_region(node));
        std::optional<vec2>& pivot = pivots[std::string(NumberedName(region.name).prefix)];
        if (region.pivot) pivot = region.pivot;
        region.pivot = pivot;
    }
    return atlas;
}

pugi::xml_node plist_value(const pugi::xml_node& dictionary, std::string_view key) {
    for (const pugi::xml_node& node : dictionary.children("key")) {
        if (key == node.child_value()) return node.next_sibling();
    }
    return {};
}

bool is_plist_true(const pugi::xml_node& value) { return std::string_view(value.name()) == "true"; }

/// Formats 1 and 2 have the first of each pair of keys, and format 3 the second. Offsets and anchors have y up.
AtlasRegion plist_region(const std::string& name, const pugi::xml_node& entry) {
    const auto numbers = [&](const char* key, const char* other_key, size_t count) {
        const pugi::xml_node value = plist_value(entry, plist_value(entry, key).empty() ? other_key : key);
        std::vector<double> found = numbers_in(value.child_value());
        if (found.size() != count)
            throw BadInput(fmt::format(R"(the frame "{}" needs {} numbers in {} or {}, as in formats 1 to 3)", name,
                                       count, key, other_key));
        return found;
    };
    const auto list = [&](const char* key) { return numbers_in(plist_value(entry, key).child_value()); };
    const std::vector<double> rect = numbers("frame", "textureRect", 4), shift = numbers("offset", "spriteOffset", 2),
                              source = numbers("sourceSize", "spriteSourceSize", 2);
    AtlasRegion region = {
        .name = name,
        .corner = whole_pixels(rect[0], rect[1]),
        .offset = whole_pixels((source[0] - rect[2]) / 2 + shift[0], (source[1] - rect[3]) / 2 - shift[1]),
        .source_size = whole_pixels(source[0], source[1]),
        .triangles = triangle_corners(list("verticesUV"), list("triangles"))};
    region.set_upright_size(whole_pixels(rect[2], rect[3]),
                            clockwise_if(is_plist_true(plist_value(entry, "rotated")) ||
                                         is_plist_true(plist_value(entry, "textureRotated"))));
    if (const std::vector<double> anchor = list("anchor"); anchor.size() == 2)
        region.pivot = vec2(anchor[0] * source[0], (1 - anchor[1]) * source[1]);
    return region;
}

AtlasFile read_plist(const pugi::xml_node& root) {
    const pugi::xml_node metadata = plist_value(root, "metadata");
    AtlasFile atlas = {{{.image = plist_value(metadata, "textureFileName").child_value(),
                         .is_premultiplied = is_plist_true(plist_value(metadata, "premultiplyAlpha"))}}};
    for (const pugi::xml_node& key : plist_value(root, "frames").children("key")) {
        AtlasRegion region = plist_region(key.child_value(), key.next_sibling());
        atlas.regions.push_back(region);
        for (const pugi::xml_node& alias : plist_value(key.next_sibling(), "aliases").children("string")) {
            region.name = alias.child_value();
            if (atlas.regions.size() <= kMaxAtlasFrames) atlas.regions.push_back(region);
        }
    }
    return atlas;
}

} // namespace

AtlasFile parse_xml_atlas(const std::string& bytes) {
    pugi::xml_document document;
    if (const pugi::xml_parse_result result = document.load_buffer(bytes.data(), bytes.size()); !result)
        throw BadInput(fmt::format("it is not valid XML: {}", result.description()));
    const pugi::xml_node root = document.document_element();
    const std::string_view kind = root.name();
    if (kind == "TextureAtlas") return read_texture_atlas(root);
    if (kind == "plist") return read_plist(root.child("dict"));
    throw BadInput(fmt::format("its root is <{}>, but an XML atlas has <TextureAtlas> or <plist>", kind));
}

} // namespace stage
