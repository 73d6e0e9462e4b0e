#include "sprite/cutout.h"

#include <fmt/format.h>

#include <span>

#include "core/error.h"

namespace ooze::sprite {

Cutout::Cutout(const OozeSheetDef& def, const OozeSpriteFrame& frame) : stride_(def.width) {
    constexpr int kMinSolidAlpha = 16; // alpha below which a pixel may be only a glow or a shadow
    const ivec2 first(frame.x, frame.y);
    ivec2 low(std::numeric_limits<int>::max()), high(-1);
    std::array<size_t, 256> counts{};
    for_each_pixel({frame.width, frame.height}, 0, [&](ivec2 at) {
        const uint8_t alpha = def.pixels[byte_offset_of(first + at) + 3];
        if (alpha > 0) {
            low = min(low, at);
            high = max(high, at);
            counts[alpha] += alpha < kMinSolidAlpha ? 1 : alpha;
        }
    });
    if (high.x < 0) low = high = ivec2(0);
    corner = first + low - 1;
    paint = PixelGrid<Rgba8>(high - low + 3);
    for_each_pixel(size(), 1, [&](ivec2 at) {
        const uint8_t* pixel = def.pixels + byte_offset_of(at);
        if (pixel[3] > 0) paint[at] = {pixel[0], pixel[1], pixel[2], pixel[3]};
    });
    size_t total = 0;
    for (const size_t count : counts) total += count;
    for (size_t below = 0; 2 * below < total;) below += counts[++median_alpha_];
}

Vector<OozeSpriteFrame> frames_of(const OozeSheetDef& def) {
    constexpr uint32_t kMaxSide = 8192, kMaxFrames = 4096;
    const auto throw_bad_setting = [](const char* setting, const std::string& why) {
        throw Error(OOZE_BAD_ARGUMENT, why, setting);
    };
    if (min(def.width, def.height) < 1 || max(def.width, def.height) > kMaxSide)
        throw_bad_setting("image", fmt::format("the image is {}x{} but its sides must be from 1 to {}", def.width,
                                               def.height, kMaxSide));
    if (def.pixels == nullptr || (def.frames == nullptr && def.frame_count > 0))
        throw_bad_setting("image", "the sheet's pixels or frames are null");
    if (def.frame_count > kMaxFrames)
        throw_bad_setting(
            "atlas", fmt::format("there are {} frames, but a sheet may have at most {}", def.frame_count, kMaxFrames));

    Vector<OozeSpriteFrame> frames(def.frames, def.frames + def.frame_count);
    if (frames.empty()) frames.push_back({.width = def.width, .height = def.height});
    uint64_t pixels = 0;
    bool shows = false;
    for (int number = 0; OozeSpriteFrame & frame : frames) {
        if (min(frame.width, frame.height) < 1 || uint64_t(frame.x) + frame.width > def.width ||
            uint64_t(frame.y) + frame.height > def.height) {
            throw_bad_setting(
                "atlas", fmt::format("frame {} is {}x{} at ({}, {}), but must lie within the image, which is {}x{}",
                                     number, frame.width, frame.height, frame.x, frame.y, def.width, def.height));
        }
        const uvec2 upright = frame.rotated != 0 ? uvec2(frame.height, frame.width) : uvec2(frame.width, frame.height);
        for (int axis = 0; axis < 2; ++axis) {
            const uint64_t min_size = uint64_t(frame.trim[axis]) + upright[axis];
            if (max<uint64_t>(min_size, frame.full_size[axis]) > kMaxSide)
                throw_bad_setting(
                    "atlas", fmt::format("frame {} must be at most {} pixels across, untrimmed", number, kMaxSide));
            frame.full_size[axis] = max(frame.full_size[axis], uint32_t(min_size));
        }
        pixels += uint64_t(frame.width) * frame.height;
        ++number;
        if (pixels > uint64_t(2) * kMaxSide * kMaxSide)
            throw_bad_setting("atlas", "the frames overlap too much to be stored; use fewer or smaller frames");
        for (size_t y = frame.y; y < frame.y + frame.height && !shows; ++y) {
            for (size_t x = frame.x; x < frame.x + frame.width; ++x)
                shows |= def.pixels[4 * (y * def.width + x) + 3] > 0;
        }
    }
    if (!shows) throw_bad_setting("image", "the image is empty: every pixel of it is transparent");
    return frames;
}

} // namespace ooze::sprite
