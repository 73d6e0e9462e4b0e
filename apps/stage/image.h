#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "stage/vectors.h"

namespace stage {

/// Four bytes a pixel: sRGB, then alpha. The top row is first.
struct Image {
    Size size{};
    std::vector<uint8_t> pixels;
};

/// PNG, JPEG, TGA or BMP. These throw BadInput, saying only why.
Image decode_image(std::span<const uint8_t> bytes);
Image read_image(const std::filesystem::path& path);

} // namespace stage
