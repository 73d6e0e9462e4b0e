// Sprites that are drawn by formula.
#pragma once

#include <functional>

#include "stage/export/formats.h"
#include "support/play.h"

namespace test {

using glm::vec2, glm::vec3, glm::vec4;

/// Maps a position, from -1 to 1 across the image with y up, to sRGB and alpha.
using Brush = std::function<vec4(vec2)>;

inline vec2 place_of_pixel(size_t pixel, stage::Size size) {
    const vec2 at = vec2(glm::uvec2(pixel % size.width, pixel / size.width)) + 0.5f;
    return (2.0f * at / vec2(size.width, size.height) - 1.0f) * vec2(1, -1);
}

inline stage::Image draw_art(stage::Size size, const Brush& brush) {
    stage::Image image = {size};
    for (size_t i = 0; i < size.pixels(); ++i) {
        const vec4 color = round(255.0f * clamp(brush(place_of_pixel(i, size)), 0.0f, 1.0f));
        image.pixels.insert(image.pixels.end(), &color.x, &color.x + 4);
    }
    return image;
}

/// A disc whose edge fades over one pixel of an image that is `side` pixels wide.
inline Brush disc(float radius, int side, vec3 color = {0.4f, 0.8f, 0.3f}) {
    return [=](vec2 at) { return vec4(color, 0.5f + (radius - length(at)) * float(side) / 2); };
}

/// Writes a PNG file, and returns the file's path.
inline std::string save_art(const TempFolder& folder, const std::string& name, const stage::Image& image) {
    return folder.write(name, stage::encode_png(image.pixels, image.size, 4)).string();
}

/// The start of a [[sprite]] that is 2 m high at the origin, so that world coordinates equal a Brush's.
inline std::string sprite_table(const std::string& image, const std::string& name = "jelly") {
    return fmt::format("[[sprite]]\nname = '{}'\nimage = '{}'\nheight = 2\nposition = [0, 0, 0]\n", name, image);
}

} // namespace test
