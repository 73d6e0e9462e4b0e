#include "stage/sprites/atlas_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <sstream>

#include "stage/errors.h"

namespace stage {

std::vector<int> AtlasTag::sequence(bool loops) const {
    constexpr size_t kMaxKeys = size_t(1) << 20;
    const auto refuse = [&](const std::string& why) {
        throw BadInput(fmt::format("cannot play {}: {}", name.empty() ? "the atlas" : '"' + name + '"', why));
    };
    if (!refusal.empty()) refuse(refusal);
    if (frames.empty()) refuse("the atlas has none of its frames");
    const int passes = repeats > 0 && !loops ? repeats : is_pingpong ? 2 : 1;
    if (passes * frames.size() > kMaxKeys) refuse(fmt::format("it repeats {} times, which is too long", repeats));
    std::vector<int> shown = frames;
    for (int pass = 1; pass < passes; ++pass) {
        // A ping-pong shows the frame at which it turns only once.
        if (is_pingpong && pass % 2 == 1)
            shown.insert(shown.end(), frames.rbegin() + 1, frames.rend());
        else
            shown.insert(shown.end(), frames.begin() + int(is_pingpong), frames.end());
    }
    if (is_pingpong && loops && shown.size() > 1) shown.pop_back();
    return shown;
}

glm::ivec2 whole_pixels(double x, double y) {
    for (const double number : {x, y}) {
        if (!(std::abs(number) < 1e6)) throw BadInput(fmt::format("a frame has {:g} for a count of pixels", number));
    }
    return {std::lround(x), std::lround(y)};
}

std::vector<double> numbers_in(std::string_view text) {
    std::string spaced(text);
    std::ranges::replace_if(
        spaced, [](char letter) { return letter == '{' || letter == '}' || letter == ','; }, ' ');
    std::istringstream words(spaced);
    return {std::istream_iterator<double>(words), {}};
}

std::vector<vec2> triangle_corners(const std::vector<double>& coordinates, const std::vector<double>& indices) {
    const size_t vertices = coordinates.size() / 2;
    std::vector<vec2> corners;
    for (const double index : indices) {
        if (!(index >= 0 && index < double(vertices)) || indices.size() % 3 != 0)
            throw BadInput("a frame's triangles do not fit its verticesUV");
        corners.emplace_back(whole_pixels(coordinates[2 * size_t(index)], coordinates[2 * size_t(index) + 1]));
    }
    return corners;
}

std::string_view frame_stem(std::string_view name) {
    const size_t dot = name.rfind('.');
    return dot != std::string_view::npos && dot + 1 < name.size() && std::isalpha(uint8_t(name[dot + 1])) != 0
               ? name.substr(0, dot)
               : name;
}

NumberedName::NumberedName(std::string_view name) : prefix(frame_stem(name)) {
    const std::string_view stem = prefix.substr(0, prefix.size() - size_t(prefix.ends_with(')')));
    const size_t first_digit = stem.find_last_not_of("0123456789") + 1;
    int value = 0;
    if (std::from_chars(stem.data() + first_digit, stem.data() + stem.size(), value).ec != std::errc()) return;
    number = value;
    prefix = stem.substr(0, first_digit);
    prefix = prefix.substr(0, prefix.find_last_not_of(kNameSeparators) + 1);
}

} // namespace stage
