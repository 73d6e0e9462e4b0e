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
    std::vector<uint16_t> pixels_16{}; ///< the same channels in full, if read_data_image() found 16 bits in each
};

/// PNG, JPEG, WebP, TGA or BMP. These throw BadInput, saying only why.
Image decode_image(std::span<const uint8_t> bytes);
Image read_image(const std::filesystem::path& path);
/// For an image that holds data, such as normals, for which 8 bits are too few.
Image read_data_image(const std::filesystem::path& path);

} // namespace stage
