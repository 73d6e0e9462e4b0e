// The text atlas of libGDX and Spine. Each page is a block of lines: its image's name and its fields, and then each
// region's name and fields. A field is "key: value".
#include <fmt/format.h>

#include <map>
#include <sstream>
#include <utility>

#include "stage/errors.h"
#include "stage/sprites/atlas_file.h"

namespace stage {
namespace {

// Any text that is neither JSON nor XML is tried as this format.
constexpr const char* kUnknownAtlasFormat =
    "its format is not one that Ooze reads; export JSON (Hash or Array), Sparrow or generic XML, or the data for "
    "Phaser, PixiJS, EaselJS as JSON, Godot, cocos2d or libGDX";

struct LibgdxEntry {
    std::string value_of(const char* key) const { return fields.contains(key) ? fields.at(key) : ""; }

    std::string name;
    bool is_page;
    std::map<std::string, std::string> fields{};
};

std::string without_outer_spaces(const std::string& text) {
    const size_t first = text.find_first_not_of(" \t\r");
    return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r") + 1 - first);
}

std::vector<LibgdxEntry> libgdx_entries(const std::string& text) {
    std::vector<LibgdxEntry> entries;
    std::istringstream lines(text);
    bool starts_page = true;
    for (std::string line; std::getline(lines, line) && entries.size() <= size_t(2) * kMaxAtlasFrames;) {
        line = without_outer_spaces(line);
        const size_t colon = line.find(':');
        if (line.empty())
            starts_page = true;
        else if (colon == std::string::npos)
            entries.push_back({line, std::exchange(starts_page, false)});
        else if (!entries.empty())
            entries.back().fields[line.substr(0, colon)] = without_outer_spaces(line.substr(colon + 1));
    }
    return entries;
}

/// A region's size is given upright, and its offset from the bottom left. Older files split `bounds` and `offsets` in
/// two.
AtlasRegion libgdx_region(const LibgdxEntry& entry, size_t page) {
    const auto numbers = [&](const char* key, const char* first_half, const char* second_half) {
        return numbers_in(entry.fields.contains(key) ? entry.value_of(key)
                                                     : entry.value_of(first_half) + "," + entry.value_of(second_half));
    };
    const std::vector<double> bounds = numbers("bounds", "xy", "size"), offsets = numbers("offsets", "offset", "orig"),
                              index = numbers_in(entry.value_of("index"));
    if (bounds.size() != 4) throw BadInput(kUnknownAtlasFormat);
    const std::string rotate = entry.value_of("rotate");
    const bool is_rotated = rotate == "true" || rotate == "90";
    if (!is_rotated && !rotate.empty() && rotate != "false" && rotate != "0")
        throw BadInput(fmt::format(R"(the frame "{}" has "rotate: {}", but Ooze reads only 0 and 90 degrees)",
                                   entry.name, rotate));

    AtlasRegion region = {
        .name = !index.empty() && index[0] >= 0 ? fmt::format("{}_{:g}", entry.name, index[0]) : entry.name,
        .page = page,
        .corner = whole_pixels(bounds[0], bounds[1])};
    region.set_upright_size(whole_pixels(bounds[2], bounds[3]),
                            is_rotated ? AtlasRegion::Rotation::kCounterclockwise : AtlasRegion::Rotation::kNone);
    if (offsets.size() == 4) {
        region.offset = whole_pixels(offsets[0], offsets[3] - bounds[3] - offsets[1]);
        region.source_size = whole_pixels(offsets[2], offsets[3]);
    }
    return region;
}

} // namespace

AtlasFile parse_libgdx_atlas(const std::string& text) {
    AtlasFile atlas;
    for (const LibgdxEntry& entry : libgdx_entries(text)) {
        if (entry.is_page)
            atlas.pages.push_back({.image = entry.name, .is_premultiplied = entry.value_of("pma") == "true"});
        else
            atlas.regions.push_back(libgdx_region(entry, atlas.pages.size() - 1));
    }
    if (atlas.regions.empty()) throw BadInput(kUnknownAtlasFormat);
    return atlas;
}

} // namespace stage
