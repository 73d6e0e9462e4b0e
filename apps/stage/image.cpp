#include "stage/image.h"

#include <fmt/core.h>
#include <stb_image.h>

#include <fstream>
#include <memory>

#include "stage/errors.h"
#include "stage/files.h"

namespace stage {
namespace {

constexpr int kMaxSide = 8192;
constexpr size_t kMaxBytes = size_t(1) << 30;

} // namespace

Image decode_image(std::span<const uint8_t> bytes) {
    const int count = int(std::min(bytes.size(), kMaxBytes));
    int width = 0, height = 0;
    if (stbi_info_from_memory(bytes.data(), count, &width, &height, nullptr) == 0 ||
        stbi_is_hdr_from_memory(bytes.data(), count) != 0)
        throw BadInput(fmt::format("it must be a PNG, JPEG, TGA or BMP image, of at most {} pixels a side", kMaxSide));
    if (std::min(width, height) < 1 || std::max(width, height) > kMaxSide)
        throw BadInput(fmt::format("it is {}x{}, but each side must be from 1 to {}", width, height, kMaxSide));
    const std::unique_ptr<uint8_t, void (*)(void*)> pixels(
        stbi_load_from_memory(bytes.data(), count, &width, &height, nullptr, 4), stbi_image_free);
    if (!pixels) throw BadInput(fmt::format("the file is damaged ({})", stbi_failure_reason()));
    const Size size = {uint32_t(width), uint32_t(height)};
    return {size, {pixels.get(), pixels.get() + 4 * size.pixels()}};
}

Image read_image(const std::filesystem::path& path) {
    require_file(path);
    std::vector<uint8_t> bytes(std::min<size_t>(std::filesystem::file_size(path), kMaxBytes));
    std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::streamsize(bytes.size()));
    return decode_image(bytes);
}

} // namespace stage
