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

/// Decodes PNG, JPEG, WebP, TGA or BMP. The three readers throw BadInput, saying only why.
Image decode_image(std::span<const uint8_t> bytes);
Image read_image(const std::filesystem::path& path);
/// Keeps 16 bits a channel, for an image of data such as normals, for which 8 bits are too few.
Image read_data_image(const std::filesystem::path& path);

} // namespace stage
