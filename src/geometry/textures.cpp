#include "geometry/textures.h"

#include <fmt/core.h>

#include <array>
#include <cstring>

#include "core/error.h"

namespace ooze {
namespace {

/// The mean of four texels: in light, with a gamma of 2, and by alpha, so that what clear ones hide does not show.
uint32_t mean_of(const std::array<uint32_t, 4>& texels) {
    vec4 sum(0);
    for (const uint32_t texel : texels) {
        const vec4 color = glm::unpackUnorm4x8(texel);
        sum += vec4(vec3(color * color), 1) * (color.a + 1e-4f);
    }
    return glm::packUnorm4x8(vec4(sqrt(vec3(sum) / sum.a), sum.a / 4));
}

} // namespace

int Textures::add(const uint8_t* pixels, ivec2 size) {
    constexpr int kMaxSide = 8192;
    constexpr size_t kMaxTexels = size_t(1) << 28;
    if (min(size.x, size.y) < 1 || max(size.x, size.y) > kMaxSide) {
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("the texture is {}x{} but its sides must be from 1 to {}", size.x, size.y, kMaxSide),
                    "texture");
    }
    const size_t count = size_t(size.x) * size.y;
    if (texels_.size() + 2 * count > kMaxTexels)
        throw Error(OOZE_BAD_ARGUMENT, "a world's textures may take at most 1 GB", "texture");

    Texture texture = {size, int(texels_.size()), 1};
    texels_.resize(texture.first + count);
    std::memcpy(&texels_[texture.first], pixels, 4 * count);
    for (int first = texture.first; size != ivec2(1); ++texture.levels) {
        const auto at = [&](int x, int y) { return texels_[first + min(y, size.y - 1) * size.x + min(x, size.x - 1)]; };
        const ivec2 half = max(size / 2, 1);
        for (int y = 0; y < 2 * half.y; y += 2) {
            for (int x = 0; x < 2 * half.x; x += 2)
                texels_.push_back(mean_of({at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)}));
        }
        first += size.x * size.y;
        size = half;
    }
    textures_.push_back(texture);
    return int(textures_.size()) - 1;
}

Texture Textures::get(int number) const {
    if (size_t(number) < textures_.size()) return textures_[number];
    throw Error(OOZE_BAD_ARGUMENT, fmt::format("texture is {} but must be 0, or one that was added", number),
                "texture");
}

} // namespace ooze
