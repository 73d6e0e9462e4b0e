#include "stage/sprites/atlas.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "stage/errors.h"
#include "stage/files.h"
#include "stage/text.h"

namespace stage {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t kMaxAtlasMegabytes = 16;
constexpr int kMostFrames = 4096;
constexpr int kVersion = 1; // of the keys that are Ooze's own

std::string_view stem_of(std::string_view name) {
    const size_t dot = name.rfind('.');
    return dot != std::string_view::npos && dot + 1 < name.size() && std::isalpha(uint8_t(name[dot + 1])) != 0
               ? name.substr(0, dot)
               : name;
}

std::optional<int> number_in(std::string_view text) {
    int number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() && number >= 0 ? std::optional(number)
                                                                                   : std::nullopt;
}

uint32_t pixels_from(double number) {
    if (!(number >= 0 && number < 1e6)) throw BadInput(fmt::format("a frame has {:g} for a count of pixels", number));
    return uint32_t(std::lround(number));
}

Atlas read_xml(const std::string& bytes) {
    pugi::xml_document document;
    if (const pugi::xml_parse_result result = document.load_buffer(bytes.data(), bytes.size()); !result)
        throw BadInput(fmt::format("it is not valid XML: {}", result.description()));
    const pugi::xml_node root = document.child("TextureAtlas");
    Atlas atlas = {.image = root.attribute("imagePath").value()};
    for (const pugi::xml_node& node : root.children("SubTexture")) {
        const auto pixels = [&](const char* name) { return pixels_from(node.attribute(name).as_double()); };
        const auto trim = [&](const char* name) {
            return pixels_from(std::max(-node.attribute(name).as_double(), 0.0));
        };
        atlas.frames.push_back({pixels("x"),
                                pixels("y"),
                                pixels("width"),
                                pixels("height"),
                                int(node.attribute("rotated").as_bool()),
                                {trim("frameX"), trim("frameY")},
                                {pixels("frameWidth"), pixels("frameHeight")}});
        atlas.names.emplace_back(node.attribute("name").value());
        atlas.seconds.push_back(0);
    }
    return atlas;
}

OozeSpriteFrame frame_from(const Json& entry) {
    const auto pixels = [&](const char* part, const char* name) {
        return entry.contains(part) ? pixels_from(entry[part].at(name).get<double>()) : 0;
    };
    const bool is_turned = entry.value("rotated", false); // and yet its size is given upright
    return {pixels("frame", "x"),
            pixels("frame", "y"),
            pixels("frame", is_turned ? "h" : "w"),
            pixels("frame", is_turned ? "w" : "h"),
            int(is_turned),
            {pixels("spriteSourceSize", "x"), pixels("spriteSourceSize", "y")},
            {pixels("sourceSize", "w"), pixels("sourceSize", "h")}};
}

Atlas::Tag tag_from(const Json& entry, int frames) {
    Atlas::Tag tag = {entry.at("name")};
    const double first = entry.at("from"), last = entry.at("to");
    if (first < 0 || last < first || last >= frames)
        throw BadInput(fmt::format(R"(the tag "{}" runs from {:g} to {:g}, but there are {} frames)", tag.name, first,
                                   last, frames));
    const auto from = int(first), to = int(last);
    const std::string direction = entry.value("direction", "forward");
    for (int frame = from; frame <= to; ++frame)
        tag.frames.push_back(direction.ends_with("reverse") ? from + to - frame : frame);
    for (int i = to - from - 1; i > 0 && direction.starts_with("pingpong"); --i) tag.frames.push_back(tag.frames[i]);
    return tag;
}

Atlas read_json(const std::string& text) try {
    require_shallow_json(text);
    // Keeping keys in order takes time with the square of their number, so too many are refused as they come.
    const auto count = [entries = 0](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) mutable {
        if (depth <= 3 && ++entries > 32 * kMostFrames)
            throw BadInput(fmt::format("it lists more than {} frames", kMostFrames));
        return true;
    };
    const Json root = Json::parse(text, count), meta = root.value("meta", Json::object());
    if (const double version = meta.value("oozeVersion", 1.0); version > kVersion)
        throw BadInput(fmt::format("it has version {:g}, but this Ooze reads up to {}", version, kVersion));
    Atlas atlas = {.image = meta.value("image", ""),
                   .normal_map = meta.value("normalMap", ""),
                   .transmittance_map = meta.value("transmittanceMap", "")};
    for (const auto& item : root.at("frames").items()) {
        atlas.frames.push_back(frame_from(item.value()));
        atlas.names.push_back(item.value().value("filename", item.key()));
        atlas.seconds.push_back(float(std::min(item.value().value("duration", 0.0), 1e9) / 1000));
    }
    for (const Json& tag : meta.value("frameTags", Json::array()))
        atlas.tags.push_back(tag_from(tag, int(atlas.frames.size())));
    const Json animations = root.value("animations", Json::object());
    for (const auto& item : animations.items()) {
        Atlas::Tag& tag = atlas.tags.emplace_back(Atlas::Tag{item.key()});
        for (const Json& name : item.value()) tag.frames.push_back(atlas.frame_called(name));
    }
    return atlas;
} catch (const Json::exception& error) {
    const std::string_view why = error.what();
    throw BadInput(fmt::format("it is not the JSON of an atlas:{}", why.substr(why.find(']') + 1)));
}

} // namespace

int Atlas::frame_called(const std::string& word) const {
    const auto found =
        std::ranges::find_if(names, [&](const std::string& name) { return name == word || stem_of(name) == word; });
    if (found != names.end()) return int(found - names.begin());
    if (const std::optional<int> number = number_in(word); number && size_t(*number) < frames.size()) return *number;
    constexpr size_t kMostListed = 8;
    std::vector<std::string> known;
    known.reserve(tags.size() + names.size());
    for (const Tag& tag : tags) known.push_back(tag.name);
    known.insert(known.end(), names.begin(), names.end());
    throw BadInput(fmt::format(R"(there is no frame "{}"; they run from 0 to {}{}{}{})", word, int(frames.size()) - 1,
                               known.empty() ? "" : ", with the names ",
                               fmt::join(std::span(known).first(std::min(known.size(), kMostListed)), ", "),
                               known.size() > kMostListed ? " and more" : ""));
}

std::vector<int> Atlas::frames_called(const std::string& word) const {
    if (const auto tag = std::ranges::find(tags, word, &Tag::name); tag != tags.end()) return tag->frames;
    std::vector<std::pair<int, int>> numbered;
    for (int i = 0; i < int(names.size()) && !number_in(word); ++i) {
        std::string_view rest = stem_of(names[i]);
        if (!rest.starts_with(word)) continue;
        rest.remove_prefix(std::min(rest.find_first_not_of("_- /.", word.size()), rest.size()));
        if (const std::optional<int> number = number_in(rest)) numbered.emplace_back(*number, i);
    }
    if (numbered.empty()) return {frame_called(word)};
    std::ranges::sort(numbered);
    std::vector<int> found(numbered.size());
    std::ranges::transform(numbered, found.begin(), &std::pair<int, int>::second);
    return found;
}

Atlas read_atlas(const std::filesystem::path& path) {
    return parse_atlas(read_bytes(path, kMaxAtlasMegabytes), extension_of(path) == ".xml");
}

Atlas parse_atlas(const std::string& bytes, bool is_xml) {
    Atlas atlas = is_xml ? read_xml(bytes) : read_json(as_utf8(bytes));
    if (atlas.frames.empty()) throw BadInput("it lists no frames");
    return atlas;
}

Atlas grid_atlas(Size image, Size grid) {
    if (image.width % grid.width != 0 || image.height % grid.height != 0)
        throw BadInput(fmt::format("the image is {}x{}, which does not divide into {} columns and {} rows", image.width,
                                   image.height, grid.width, grid.height));
    const uint32_t width = image.width / grid.width, height = image.height / grid.height;
    Atlas atlas = {.seconds = std::vector<float>(grid.pixels())};
    for (uint32_t i = 0; i < grid.pixels(); ++i)
        atlas.frames.push_back({i % grid.width * width, i / grid.width * height, width, height});
    return atlas;
}

std::string encode_json(const Atlas& atlas, Size image) {
    Json frames = Json::array();
    for (size_t i = 0; i < atlas.frames.size(); ++i) {
        const OozeSpriteFrame& frame = atlas.frames[i];
        frames.push_back({{"filename", atlas.names[i]},
                          {"frame", {{"x", frame.x}, {"y", frame.y}, {"w", frame.width}, {"h", frame.height}}},
                          {"rotated", false},
                          {"trimmed", false},
                          {"spriteSourceSize", {{"x", 0}, {"y", 0}, {"w", frame.width}, {"h", frame.height}}},
                          {"sourceSize", {{"w", frame.width}, {"h", frame.height}}},
                          {"duration", std::round(1e7 * atlas.seconds[i]) / 1e4}});
    }
    const Json meta = {{"app", "Ooze"},
                       {"oozeVersion", kVersion},
                       {"image", atlas.image},
                       {"normalMap", atlas.normal_map},
                       {"transmittanceMap", atlas.transmittance_map},
                       {"size", {{"w", image.width}, {"h", image.height}}}};
    return Json{{"frames", frames}, {"meta", meta}}.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace stage
