#include "stage/sprites/atlas.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <nlohmann/json.hpp>

#include "stage/errors.h"
#include "stage/files.h"
#include "stage/text.h"

namespace stage {
namespace {

constexpr size_t kMaxAtlasMegabytes = 16;

std::optional<int> number_in(std::string_view text) {
    int number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() && number >= 0 ? std::optional(number)
                                                                                   : std::nullopt;
}

AtlasFile parse_atlas_file(const std::string& bytes) {
    using namespace std::string_view_literals;
    const size_t first = bytes.find_first_not_of("\xef\xbb\xbf\xff\xfe\0 \t\r\n"sv); // past a byte-order mark
    if (first == std::string::npos) throw BadInput("it is empty");
    if (bytes[first] == '<') return parse_xml_atlas(bytes);
    return bytes[first] == '{' ? parse_json_atlas(as_utf8(bytes)) : parse_libgdx_atlas(as_utf8(bytes));
}

void add_related_pages(AtlasFile& atlas, AtlasFile related) {
    for (AtlasRegion& region : related.regions) {
        if (!region.layers.empty()) throw BadInput("it has split layers, which a page of a multipack may not");
        region.page += atlas.pages.size();
        atlas.regions.push_back(std::move(region));
    }
    atlas.pages.insert(atlas.pages.end(), related.pages.begin(), related.pages.end());
    atlas.animations.insert(atlas.animations.end(), related.animations.begin(), related.animations.end());
}

/// Fills in the untrimmed size where the file gives none, or one that is too low for the region.
void complete_region(AtlasRegion& region) {
    if (std::min({region.corner.x, region.corner.y, region.size.x, region.size.y, region.source_size.x,
                  region.source_size.y}) < 0)
        throw BadInput(fmt::format(R"(the frame "{}" has a negative place or size)", region.name));
    if (region.pivot) whole_pixels(region.pivot->x, region.pivot->y);
    const glm::ivec2 end = max(region.offset + region.upright_size(), 1);
    if (region.source_size.x == 0) region.source_size.x = end.x;
    region.source_size.y = std::max(region.source_size.y, end.y);
}

/// The library lines frames up by the middles of their bottom edges. This returns the pixels to add to the left, the
/// right and the bottom of each, so that their pivots line up too.
std::vector<glm::ivec3> margins_for_pivots(const std::vector<AtlasRegion>& regions) {
    // One pivot for all frames is the packer's default, and says nothing of how different animations relate.
    std::set<std::pair<float, float>> fractions;
    for (const AtlasRegion& region : regions) {
        if (!region.pivot) continue;
        const vec2 percent = round(100.0f * *region.pivot / vec2(region.source_size));
        fractions.emplace(percent.x, percent.y);
    }
    const auto group_of = [&](const AtlasRegion& region) {
        return fractions.size() == 1 ? NumberedName(region.name).prefix : "";
    };
    const auto from_foot = [](const AtlasRegion& region) {
        return vec2(region.pivot->x - 0.5f * float(region.source_size.x),
                    float(region.source_size.y) - region.pivot->y);
    };
    std::map<std::string_view, vec2> targets; // the first pivot's x, and the highest one's y
    for (const AtlasRegion& region : regions) {
        if (!region.pivot) continue;
        vec2& target = targets.try_emplace(group_of(region), from_foot(region)).first->second;
        target.y = std::max(target.y, from_foot(region).y);
    }
    std::vector<glm::ivec3> margins;
    for (const AtlasRegion& region : regions) {
        const vec2 shift = region.pivot ? targets[group_of(region)] - from_foot(region) : vec2(0);
        margins.push_back(max(glm::ivec3(round(vec3(2 * shift.x, -2 * shift.x, shift.y))), 0));
    }
    return margins;
}

OozeSpriteFrame frame_of_region(const AtlasRegion& region, glm::ivec3 margins) {
    glm::ivec2 trim = region.offset + glm::ivec2(margins.x, 0);
    glm::ivec2 full = region.source_size + glm::ivec2(margins.x + margins.y, margins.z);
    // A region may stick out of its untrimmed frame, which then grows about the middle of its bottom edge.
    const glm::ivec2 overhang =
        max(glm::ivec2(std::max(-trim.x, trim.x + region.upright_size().x - full.x), -trim.y), 0);
    trim += overhang;
    full += overhang * glm::ivec2(2, 1);
    return {uint32_t(region.corner.x),
            uint32_t(region.corner.y),
            uint32_t(region.size.x),
            uint32_t(region.size.y),
            int(region.rotation != AtlasRegion::Rotation::kNone),
            {uint32_t(trim.x), uint32_t(trim.y)},
            {uint32_t(full.x), uint32_t(full.y)}};
}

/// Packers list frames by place or by letter, with "walk_10" before "walk_2". This orders each name's frames by number.
std::vector<int> natural_order(const std::vector<AtlasRegion>& regions) {
    std::map<std::string_view, int> first_frames;
    std::set<std::array<int, 3>> keys;
    for (int i = 0; i < int(regions.size()); ++i) {
        const NumberedName name(regions[i].name);
        keys.insert(
            {name.number ? first_frames.try_emplace(name.prefix, i).first->second : i, name.number.value_or(0), i});
    }
    std::vector<int> order(keys.size());
    std::ranges::transform(keys, order.begin(), [](const std::array<int, 3>& key) { return key[2]; });
    return order;
}

Atlas atlas_from_file(AtlasFile file) {
    if (file.regions.empty()) throw BadInput("it lists no frames");
    if (file.regions.size() > kMaxAtlasFrames)
        throw BadInput(fmt::format("it has more than {} frames", kMaxAtlasFrames));
    std::ranges::for_each(file.regions, complete_region);
    Atlas atlas = {.regions = std::move(file.regions), .pages = std::move(file.pages), .tags = std::move(file.tags)};
    const std::vector<glm::ivec3> margins = margins_for_pivots(atlas.regions);
    for (size_t i = 0; i < margins.size(); ++i) atlas.frames.push_back(frame_of_region(atlas.regions[i], margins[i]));
    atlas.timeline = file.timeline ? *file.timeline : AtlasTag{.frames = natural_order(atlas.regions)};
    for (const auto& [name, frame_names] : file.animations) {
        AtlasTag& tag = atlas.tags.emplace_back(AtlasTag{name});
        try {
            for (const std::string& frame : frame_names) tag.frames.push_back(atlas.find_frame(frame));
        } catch (const BadInput& error) {
            tag.refusal = error.what();
        }
    }
    return atlas;
}

} // namespace

int Atlas::find_frame(const std::string& word) const {
    const auto found = std::ranges::find_if(regions, [&](const AtlasRegion& region) {
        return !word.empty() && (region.name == word || frame_stem(region.name) == word);
    });
    if (found != regions.end()) return int(found - regions.begin());
    if (const std::optional<int> number = number_in(word); number && size_t(*number) < frames.size()) return *number;
    constexpr size_t kMostListed = 8;
    std::vector<std::string_view> known;
    known.reserve(tags.size() + regions.size());
    for (const AtlasTag& tag : tags) known.push_back(tag.name);
    for (const AtlasRegion& region : regions) {
        if (!region.name.empty()) known.push_back(region.name);
    }
    throw BadInput(fmt::format(R"(there is no frame "{}"; they run from 0 to {}{}{}{})", word, int(frames.size()) - 1,
                               known.empty() ? "" : ", with the names ",
                               fmt::join(std::span(known).first(std::min(known.size(), kMostListed)), ", "),
                               known.size() > kMostListed ? " and more" : ""));
}

AtlasTag Atlas::find_tag(const std::string& word) const {
    if (const auto tag = std::ranges::find(tags, word, &AtlasTag::name); tag != tags.end()) return *tag;
    struct Numbered {
        int number, frame;
        std::string_view digits;
    };
    std::vector<Numbered> numbered;
    for (int i = 0; i < int(regions.size()) && !number_in(word); ++i) {
        std::string_view rest = frame_stem(regions[i].name);
        if (!rest.starts_with(word)) continue;
        rest.remove_prefix(std::min(rest.find_first_not_of(kNameSeparators, word.size()), rest.size()));
        rest.remove_suffix(size_t(rest.ends_with(')')));
        if (const std::optional<int> number = number_in(rest)) numbered.push_back({*number, i, rest});
    }
    if (numbered.empty()) return {word, {find_frame(word)}};
    // Animate appends four digits, from 0000, to a symbol's name. So "walk20001" is a frame of "walk2", and not of
    // "walk".
    if (std::ranges::count(numbered, "0000", &Numbered::digits) > 0)
        std::erase_if(numbered, [](const Numbered& frame) { return frame.digits.size() != 4; });
    std::ranges::stable_sort(numbered, {}, &Numbered::number);
    AtlasTag tag = {word, std::vector<int>(numbered.size())};
    std::ranges::transform(numbered, tag.frames.begin(), &Numbered::frame);
    return tag;
}

Atlas read_atlas(const std::filesystem::path& path) {
    AtlasFile file = parse_atlas_file(read_bytes(path, kMaxAtlasMegabytes));
    std::set<std::filesystem::path> read = {resolved_path(path)};
    for (const std::string& name : file.related_files) {
        const std::filesystem::path related = locate(path.parent_path(), name);
        try {
            if (read.insert(resolved_path(related)).second)
                add_related_pages(file, parse_atlas_file(read_bytes(related, kMaxAtlasMegabytes)));
        } catch (const BadInput& error) {
            throw BadInput(fmt::format(R"(its related_multi_packs names "{}", but {})", name, error.what()));
        }
    }
    return atlas_from_file(std::move(file));
}

Atlas parse_atlas(const std::string& bytes) { return atlas_from_file(parse_atlas_file(bytes)); }

Atlas grid_atlas(Size image, Size grid, size_t count) {
    if (image.width % grid.width != 0 || image.height % grid.height != 0)
        throw BadInput(fmt::format("the image is {}x{}, which does not divide into {} columns and {} rows", image.width,
                                   image.height, grid.width, grid.height));
    const glm::ivec2 cell(image.width / grid.width, image.height / grid.height);
    AtlasFile file = {{AtlasPage()}};
    for (size_t i = 0; i < std::min({count, grid.pixels(), size_t(kMaxAtlasFrames) + 1}); ++i)
        file.regions.push_back({.corner = glm::ivec2(i % grid.width, i / grid.width) * cell, .size = cell});
    return atlas_from_file(std::move(file));
}

std::string encode_json(const Atlas& atlas, Size image) {
    using Document = nlohmann::ordered_json;
    Document frames = Document::array();
    for (size_t i = 0; i < atlas.frames.size(); ++i) {
        const OozeSpriteFrame& frame = atlas.frames[i];
        frames.push_back({{"filename", atlas.regions[i].name},
                          {"frame", {{"x", frame.x}, {"y", frame.y}, {"w", frame.width}, {"h", frame.height}}},
                          {"rotated", false},
                          {"trimmed", false},
                          {"spriteSourceSize", {{"x", 0}, {"y", 0}, {"w", frame.width}, {"h", frame.height}}},
                          {"sourceSize", {{"w", frame.width}, {"h", frame.height}}},
                          {"duration", std::round(1e7 * atlas.regions[i].seconds) / 1e4}});
    }
    const AtlasPage& page = atlas.pages.at(0);
    const Document meta = {{"app", "Ooze"},
                           {"oozeVersion", kAtlasVersion},
                           {"image", page.image},
                           {"normalMap", page.normal_map},
                           {"transmittanceMap", page.transmittance_map},
                           {"size", {{"w", image.width}, {"h", image.height}}}};
    return Document{{"frames", frames}, {"meta", meta}}.dump(1, ' ', false, Document::error_handler_t::replace) + "\n";
}

} // namespace stage
