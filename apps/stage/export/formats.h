// Encoders for the files that a run exports.
#pragma once

#include <ooze/ooze.h>

#include <memory>
#include <span>
#include <string>

#include "stage/goo_mesh.h"

struct WebPAnimEncoder;

namespace stage {

std::string encode_ply(std::span<const OozeParticle> particles);
std::string encode_ply(std::span<const OozeParticle> particles, std::span<const OozeGooColor> colors);
std::string encode_ply(std::span<const OozeMote> motes);
std::string encode_obj(const GooMesh& mesh);
std::string encode_obj(const OozeSkin& skin);
/// A trail as a ribbon, whose second texture coordinate is the distance along the trail in metres.
std::string encode_obj(std::span<const OozeTrailRung> rungs);
/// Encodes the first `channels` of each pixel's four bytes: 1 for grey, 3 for colour, 4 with alpha.
std::string encode_png(std::span<const uint8_t> pixels, Size size, int channels);
/// Encodes the first `channels` of each pixel's four 16-bit values.
std::string encode_png(std::span<const uint16_t> pixels, Size size, int channels);
std::string encode_png(std::span<const uint32_t> image, Size size);
std::string encode_pfm(const OozeSpriteWaves& waves);
/// Encodes `channels` of each pixel, starting at `first_channel`: 3 for colour, 1 for depth.
std::string encode_pfm(std::span<const vec4> pixels, Size size, int first_channel, int channels);

/// Encodes an OpenEXR image of red, green and blue, from the top row down, as half floats or as floats.
std::string encode_exr(std::span<const vec3> pixels, Size size, bool is_half);

/// Encodes a looping WebP animation.
class WebpVideoWriter {
public:
    explicit WebpVideoWriter(Size size);

    /// Adds a frame that is shown from the end of the previous frame until the time `seconds`.
    void add(std::span<const uint32_t> image, double seconds);
    std::string finish();

private:
    std::unique_ptr<WebPAnimEncoder, void (*)(WebPAnimEncoder*)> encoder_;
    Size size_;
    int end_ms_ = 0;
};

} // namespace stage
