#include "geometry/textures.h"

#include <fmt/format.h>

#include <array>
#include <cstring>

#include "core/error.h"

namespace ooze {
namespace {

constexpr int kMaxSide = 8192; // texels

/// The mean of four texels in linear light (gamma 2), weighted by alpha so that transparent texels add no colour.
uint32_t mean_of(const std::array<uint32_t, 4>& texels) {
    vec4 sum(0);
    for (const uint32_t texel : texels) {
        const vec4 color = glm::unpackUnorm4x8(texel);
        sum += vec4(vec3(color * color), 1) * (color.a + 1e-4f);
    }
    return glm::packUnorm4x8(vec4(sqrt(vec3(sum) / sum.a), sum.a / 4));
}

/// Counts every mip level.
int texel_count_of(const Texture& texture) {
    int count = 0;
    for (int level = 0; level < texture.levels; ++level)
        count += max(texture.size.x >> level, 1) * max(texture.size.y >> level, 1);
    return count;
}

} // namespace

int Textures::add(const uint8_t* pixels, ivec2 size) {
    constexpr size_t kMaxTexels = size_t(1) << 28;
    if (min(size.x, size.y) < 1 || max(size.x, size.y) > kMaxSide) {
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("the texture is {}x{} but its sides must be from 1 to {}", size.x, size.y, kMaxSide),
                    "texture");
    }
    const size_t count = size_t(size.x) * size.y;
    if (texels_.size() + 2 * count > kMaxTexels)
        throw Error(OOZE_BAD_ARGUMENT, "a world's textures may take at most 1 GB; release some, or use smaller ones",
                    "texture");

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
    return table_.add(texture);
}

void Textures::free_unused(std::span<Texture* const> copies, Cleanup cleanup) {
    Vector<int> used; // the first texel of each texture in use
    for (const Texture* copy : copies) {
        if (!is_free(*copy)) used.push_back(copy->first);
    }
    std::ranges::sort(used);
    table_.for_each([&](int number, const Texture& texture) {
        if (std::ranges::binary_search(used, texture.first)) table_.mark_used(number);
    });
    table_.sweep();
    Compaction compaction;
    table_.for_each([&](int, const Texture& texture) { compaction.keep(texture.first, texel_count_of(texture)); });
    if (!compaction.apply(texels_, cleanup)) return;
    table_.for_each([&](int, Texture& texture) { texture.first = compaction.new_index(texture.first); });
    for (Texture* copy : copies) copy->first = compaction.new_index(copy->first);
    ++revision_;
}

bool Textures::holds(const Texture& texture) const {
    constexpr int kMaxLevels = std::bit_width(uint32_t(kMaxSide));
    if (texture.size == ivec2(0)) return is_free(texture);
    return texture.size == clamp(texture.size, 1, kMaxSide) && texture.levels > 0 && texture.levels <= kMaxLevels &&
           is_within(texture.first, texel_count_of(texture), texels_.size());
}

void Textures::serialize(Archive& archive) {
    table_.serialize(archive);
    archive("texels", texels_);
    table_.for_each([&](int /*number*/, const Texture& texture) { archive.expect(holds(texture)); });
}

} // namespace ooze
