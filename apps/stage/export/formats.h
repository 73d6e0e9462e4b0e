// The bytes of the files that a run exports.
#pragma once

#include <ooze/ooze.h>

#include <memory>
#include <span>
#include <string>

#include "stage/vectors.h"

struct WebPAnimEncoder;

namespace stage {

std::string encode_ply(std::span<const OozeParticle> particles);
std::string encode_ply(std::span<const OozeMote> motes);
std::string encode_obj(const OozeSurface& surface);
std::string encode_obj(const OozeSkin& skin);
/// A ribbon, whose second texture coordinate is metres along it.
std::string encode_obj(std::span<const OozeTrailRung> rungs);
/// Of four bytes a pixel, the first `channels`: 1 for grey, 3 for colour, 4 with alpha.
std::string encode_png(std::span<const uint8_t> pixels, Size size, int channels);
/// The same with 16 bits a channel.
std::string encode_png(std::span<const uint16_t> pixels, Size size, int channels);
std::string encode_png(std::span<const uint32_t> image, Size size);
std::string encode_pfm(const OozeSpriteWaves& waves);
/// `channels` of each pixel, starting at `first_channel`: 3 for colour, 1 for depth.
std::string encode_pfm(std::span<const vec4> pixels, Size size, int first_channel, int channels);

/// A looping WebP animation.
class Video {
public:
    explicit Video(Size size);

    /// Shows the image from the end of the last one until `seconds`.
    void add(std::span<const uint32_t> image, double seconds);
    std::string finish();

private:
    std::unique_ptr<WebPAnimEncoder, void (*)(WebPAnimEncoder*)> encoder_;
    Size size_;
    int end_ms_ = 0;
};

} // namespace stage
