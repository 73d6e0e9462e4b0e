#include "stage/export/signatures.h"

#include <fmt/format.h>
#include <ooze/ooze.h>
#include <webp/decode.h>
#include <webp/mux.h>

#include <array>
#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "stage/text.h"

namespace stage {
namespace {

enum class ByteOrder { kBigEndian, kLittleEndian };

size_t word_at(std::string_view bytes, size_t offset, ByteOrder order) {
    size_t word = 0;
    for (size_t i = 0; i < 4; ++i)
        word = word << 8 | uint8_t(bytes[offset + (order == ByteOrder::kBigEndian ? i : 3 - i)]);
    return word;
}

bool has_obj_signature(std::string_view text) {
    constexpr size_t kDecimals = 8; // digits after the point in a vertex's position
    const std::string_view first_line = text.substr(0, text.find('\n'));
    return text.empty() || (text.find_first_not_of("vtnf0123456789-./ \n") == std::string_view::npos &&
                            first_line.rfind('.') + 1 + kDecimals == first_line.size());
}

} // namespace

// stb writes the header, one data chunk and the end chunk. The data is a single block with the fixed Huffman codes.
bool has_png_signature(std::string_view bytes, int channels) {
    constexpr size_t kDepthAt = 24, kDataLengthAt = 33, kDataAt = 41, kOverhead = 57;
    constexpr std::array<char, 5> kColorTypes = {0, 0, 4, 2, 6}; // by the number of channels
    constexpr int kFinalFixedBlock = 3;
    return bytes.size() > kOverhead && bytes.starts_with("\x89PNG") && bytes[kDepthAt] == 8 &&
           bytes[kDepthAt + 1] == kColorTypes.at(channels) &&
           word_at(bytes, kDataLengthAt, ByteOrder::kBigEndian) + kOverhead == bytes.size() &&
           bytes.substr(kDataAt - 4, 6) == "IDAT\x78\x5e" && (bytes[kDataAt + 2] & 7) == kFinalFixedBlock;
}

// In Ooze's videos every frame is a full-size, lossy, opaque key frame that ends on a step boundary.
bool has_video_signature(std::string_view bytes, Size size) {
    const WebPData data = {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
    const std::unique_ptr<WebPMux, void (*)(WebPMux*)> mux(WebPMuxCreate(&data, 0), WebPMuxDelete);
    uint32_t features = 0;
    WebPMuxAnimParams animation{};
    if (!mux || word_at(bytes, 4, ByteOrder::kLittleEndian) + 8 != bytes.size() ||
        WebPMuxGetFeatures(mux.get(), &features) != WEBP_MUX_OK || features != ANIMATION_FLAG ||
        WebPMuxGetAnimationParams(mux.get(), &animation) != WEBP_MUX_OK || animation.loop_count != 0 ||
        animation.bgcolor != ~0U)
        return false;
    constexpr int kLossy = 1;
    double end_ms = 0;
    WebPMuxFrameInfo frame{};
    for (uint32_t number = 1; WebPMuxGetFrame(mux.get(), number, &frame) == WEBP_MUX_OK; ++number) {
        WebPBitstreamFeatures picture{};
        WebPGetFeatures(frame.bitstream.bytes, frame.bitstream.size, &picture);
        WebPDataClear(&frame.bitstream);
        end_ms += frame.duration;
        if (picture.format != kLossy || Size{uint32_t(picture.width), uint32_t(picture.height)} != size ||
            std::abs(std::remainder(end_ms, 1000 * OOZE_STEP_SECONDS)) > 0.5)
            return false;
    }
    return true;
}

bool has_glb_signature(std::string_view bytes) {
    constexpr size_t kLengthAt = 8, kJsonAt = 20;
    return bytes.size() > kJsonAt && bytes.starts_with("glTF") &&
           word_at(bytes, kLengthAt, ByteOrder::kLittleEndian) == bytes.size() &&
           bytes.substr(kJsonAt).starts_with(R"({"asset":{"version":"2.0","generator":"Ooze"})");
}

bool has_snapshot_signature(std::string_view bytes) {
    const OozeBytes snapshot = {bytes.data(), bytes.size()};
    OozeBytes extra{};
    if (ooze_snapshot_check(&snapshot, &extra) != OOZE_OK) return bytes.starts_with("OOZESNAP");
    return std::string_view(static_cast<const char*>(extra.data), extra.size).find(R"("stage":)") !=
           std::string_view::npos;
}

bool has_baked_atlas_signature(std::string_view bytes) try {
    require_shallow_json(bytes);
    const auto root = nlohmann::ordered_json::parse(bytes);
    const auto &meta = root.at("meta"), &frames = root.at("frames");
    constexpr size_t kMetaKeys = 6;
    for (size_t i = 0; i < frames.size(); ++i) {
        if (frames.at(i).at("filename") != fmt::format("goo_{:04}", i) ||
            frames[i].at("duration") != frames[0]["duration"])
            return false;
    }
    return meta.at("app") == "Ooze" && meta.size() == kMetaKeys && root.size() == 2 && root.dump(1) + "\n" == bytes;
} catch (const std::exception&) {
    return false;
}

bool has_export_signature(std::string_view bytes, std::string_view extension) {
    if (extension == "obj") return has_obj_signature(bytes);
    if (extension == "ply") return bytes.starts_with("ply\nformat binary_little_endian 1.0\nelement vertex ");
    if (extension == "pfm") return bytes.starts_with("PF\n") || bytes.starts_with("Pf\n");
    return has_png_signature(bytes, 3);
}

} // namespace stage
