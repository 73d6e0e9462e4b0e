#include "stage/import/materials.h"

#include <fmt/format.h>
#include <webp/decode.h>

#include <algorithm>

#include "stage/errors.h"
#include "stage/files.h"

namespace stage {

void MeshMaterial::warn_of_texture(const std::string& name, const std::string& cause) {
    if (warning.empty()) warning = fmt::format(R"(the texture "{}" is left out: {})", name, cause);
}

void MeshMaterial::make_opaque() {
    color.a = 1;
    for (size_t i = 3; i < texture.pixels.size(); i += 4) texture.pixels[i] = 255;
}

void MeshMaterial::cut_out(float cutoff) {
    for (size_t i = 0; i < texture.pixels.size(); i += 4) {
        uint8_t* texel = &texture.pixels[i];
        texel[3] = color.a * float(texel[3]) >= 255 * cutoff ? 255 : 0;
        // A clear texel's colour tints the goo that is drawn there, and no viewer shows that colour.
        if (texel[3] == 0) std::fill_n(texel, 3, 255);
    }
    vertex_alpha_cutoff = color.a > 0 ? cutoff / color.a : 0;
    color.a = color.a >= cutoff ? 1 : 0;
}

void MeshMaterial::multiply_alpha(const Image& map, int channel, float offset, float gain) {
    const Image old = texture.pixels.empty() ? Image{{1, 1}, {255, 255, 255, 255}} : std::move(texture);
    const Size size = {std::max(old.size.width, map.size.width), std::max(old.size.height, map.size.height)};
    texture = {size, std::vector<uint8_t>(4 * size.pixels())};
    for (size_t y = 0; y < size.height; ++y) {
        for (size_t x = 0; x < size.width; ++x) {
            const auto texel_of = [&](const Image& image) {
                const size_t row = y * image.size.height / size.height;
                return &image.pixels[4 * (row * image.size.width + x * image.size.width / size.width)];
            };
            uint8_t* texel = &texture.pixels[4 * (y * size.width + x)];
            std::copy_n(texel_of(old), 4, texel);
            texel[3] = uint8_t(std::lround(float(texel[3]) * (offset + gain * float(texel_of(map)[channel]) / 255)));
        }
    }
}

Image decode_texture(std::string_view bytes) {
    constexpr int kMaxTextureSide = 8192;
    const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
    int width = 0, height = 0;
    if (!bytes.starts_with("RIFF") || WebPGetInfo(data, bytes.size(), &width, &height) == 0)
        return decode_image({data, bytes.size()});
    if (std::max(width, height) > kMaxTextureSide)
        throw BadInput(fmt::format("it is {}x{}, but each side must be from 1 to {}", width, height, kMaxTextureSide));
    Image image = {{uint32_t(width), uint32_t(height)}, std::vector<uint8_t>(size_t(4) * width * height)};
    if (WebPDecodeRGBAInto(data, bytes.size(), image.pixels.data(), image.pixels.size(), 4 * width) == nullptr)
        throw BadInput("the WebP image is damaged or animated");
    return image;
}

Image read_mesh_texture(const std::filesystem::path& folder, std::string name) {
    constexpr size_t kMaxTextureMegabytes = 1024;
    // Files often keep a path from the artist's own machine, and come with the image beside them.
    std::ranges::replace(name, '\\', '/');
    std::error_code ignored;
    const std::filesystem::path named = locate(folder, name);
    const std::filesystem::path beside = locate(folder, std::filesystem::path(name).filename().string());
    const bool has_moved = !exists(named, ignored) && exists(beside, ignored);
    return decode_texture(read_bytes(has_moved ? beside : named, kMaxTextureMegabytes));
}

} // namespace stage
