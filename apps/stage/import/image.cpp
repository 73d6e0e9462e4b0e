#include "stage/import/image.h"

#include <fmt/format.h>
#include <stb_image.h>
#include <webp/decode.h>

#include <memory>

#include "stage/errors.h"
#include "stage/files.h"

namespace stage {
namespace {

constexpr int kMaxSide = 8192;
constexpr size_t kMaxImageMegabytes = 1024, kMaxBytes = kMaxImageMegabytes << 20;

std::span<const uint8_t> as_encoded_image(const std::string& bytes) {
    return {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
}

/// Takes ownership of the four channels that stb decoded. Throws BadInput if decoding failed.
template <class Channel>
std::vector<Channel> take_channels(Channel* decoded, Size size) {
    const std::unique_ptr<Channel, void (*)(void*)> owner(decoded, stbi_image_free);
    if (!owner) throw BadInput(fmt::format("the file is damaged ({})", stbi_failure_reason()));
    return {decoded, decoded + 4 * size.pixels()};
}

Image decode_webp(std::span<const uint8_t> bytes, Size size) {
    Image image = {size, std::vector<uint8_t>(4 * size.pixels())};
    if (WebPDecodeRGBAInto(bytes.data(), bytes.size(), image.pixels.data(), image.pixels.size(), 4 * int(size.width)) ==
        nullptr)
        throw BadInput("the file is damaged, or is an animated WebP");
    return image;
}

} // namespace

Image decode_image(std::span<const uint8_t> bytes) {
    const int count = int(std::min(bytes.size(), kMaxBytes));
    int width = 0, height = 0;
    const bool is_webp = WebPGetInfo(bytes.data(), bytes.size(), &width, &height) != 0;
    if (!is_webp && (stbi_info_from_memory(bytes.data(), count, &width, &height, nullptr) == 0 ||
                     stbi_is_hdr_from_memory(bytes.data(), count) != 0))
        throw BadInput(
            fmt::format("it must be a PNG, JPEG, WebP, TGA or BMP image, of at most {} pixels a side", kMaxSide));
    if (std::min(width, height) < 1 || std::max(width, height) > kMaxSide)
        throw BadInput(fmt::format("it is {}x{}, but each side must be from 1 to {}", width, height, kMaxSide));
    const Size size = {uint32_t(width), uint32_t(height)};
    if (is_webp) return decode_webp(bytes, size);
    return {size, take_channels(stbi_load_from_memory(bytes.data(), count, &width, &height, nullptr, 4), size)};
}

Image read_image(const std::filesystem::path& path) {
    return decode_image(as_encoded_image(read_bytes(path, kMaxImageMegabytes)));
}

Image read_data_image(const std::filesystem::path& path) {
    const std::string file = read_bytes(path, kMaxImageMegabytes);
    const std::span<const uint8_t> bytes = as_encoded_image(file);
    Image image = decode_image(bytes);
    if (stbi_is_16_bit_from_memory(bytes.data(), int(bytes.size())) == 0) return image;
    int width = 0, height = 0;
    image.pixels_16 = take_channels(
        stbi_load_16_from_memory(bytes.data(), int(bytes.size()), &width, &height, nullptr, 4), image.size);
    return image;
}

} // namespace stage
