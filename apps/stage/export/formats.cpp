#include "stage/export/formats.h"

#include <fmt/format.h>
#include <stb_image_write.h>
#include <webp/encode.h>
#include <webp/mux.h>
#include <zlib.h>

#include <array>
#include <bit>
#include <glm/gtc/packing.hpp>
#include <stdexcept>
#include <vector>

namespace stage {
namespace {

static_assert(std::endian::native == std::endian::little, "the files say that they are little-endian");

template <class... Values>
void append(std::string& bytes, Values... values) {
    (bytes.append(std::bit_cast<std::array<char, sizeof values>>(values).data(), sizeof values), ...);
}

std::string deflated(std::string_view bytes) {
    uLongf length = compressBound(bytes.size());
    std::string packed(length, '\0');
    if (compress(reinterpret_cast<Bytef*>(packed.data()), &length, reinterpret_cast<const Bytef*>(bytes.data()),
                 bytes.size()) != Z_OK)
        throw std::runtime_error("cannot compress an image");
    packed.resize(length);
    return packed;
}

/// OpenEXR's ZIP compression: the even bytes and then the odd ones, each as its difference from the one before.
std::string exr_zipped(const std::string& bytes) {
    std::string differences(bytes.size(), '\0');
    const size_t half = bytes.size() / 2;
    const auto reordered = [&](size_t i) { return bytes[i < half ? 2 * i : 2 * (i - half) + 1]; };
    for (size_t i = 0; i < bytes.size(); ++i)
        differences[i] = char(i == 0 ? bytes[0] : reordered(i) - reordered(i - 1) + 128);
    const std::string packed = deflated(differences);
    return packed.size() < bytes.size() ? packed : bytes;
}

std::string ply_header(size_t count, std::initializer_list<const char*> floats) {
    return fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float {}\nend_header\n",
                       count, fmt::join(floats, "\nproperty float "));
}

std::string obj_positions(const double* positions, size_t count) {
    std::string text;
    for (const double* p = positions; p != positions + 3 * count; p += 3)
        fmt::format_to(std::back_inserter(text), "v {:.8f} {:.8f} {:.8f}\n", p[0], p[1], p[2]);
    return text;
}

std::string big_endian_32(size_t value) {
    return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)};
}

std::string png_chunk(const char* type, const std::string& data) {
    const std::string checked = type + data;
    return big_endian_32(data.size()) + checked +
           big_endian_32(crc32_z(0, reinterpret_cast<const Bytef*>(checked.data()), checked.size()));
}

WebPAnimEncoder* new_encoder(Size size) {
    WebPAnimEncoderOptions options;
    if (WebPAnimEncoderOptionsInit(&options) == 0) return nullptr;
    options.kmax = 1; // key frames only: lossy delta frames leave blocks behind where the picture changes slowly
    return WebPAnimEncoderNew(int(size.width), int(size.height), &options);
}

} // namespace

std::string encode_ply(std::span<const OozeParticle> particles) {
    std::string bytes = ply_header(particles.size(), {"x", "y", "z", "vx", "vy", "vz"});
    for (const OozeParticle& particle : particles) {
        for (const double value : particle.position) append(bytes, float(value));
        for (const double value : particle.velocity) append(bytes, float(value));
    }
    return bytes;
}

std::string encode_ply(std::span<const OozeParticle> particles, std::span<const OozeGooColor> colors) {
    std::string bytes = ply_header(particles.size(), {"x", "y", "z", "red", "green", "blue"});
    for (size_t i = 0; i < particles.size(); ++i) {
        for (const double value : particles[i].position) append(bytes, float(value));
        for (const float value : colors[i].absorption) append(bytes, value);
    }
    return bytes;
}

std::string encode_ply(std::span<const OozeMote> motes) {
    std::string bytes = ply_header(motes.size(), {"x", "y", "z", "size"});
    for (const OozeMote& mote : motes) {
        for (const double value : mote.position) append(bytes, float(value));
        append(bytes, mote.size);
    }
    return bytes;
}

std::string encode_obj(const GooMesh& mesh) {
    std::vector<dvec3> positions(mesh.positions.begin(), mesh.positions.end());
    for (dvec3& position : positions) position += make_vec3(mesh.info.center);
    std::string text = obj_positions(reinterpret_cast<const double*>(positions.data()), positions.size());
    const auto out = std::back_inserter(text);
    for (const vec3& normal : mesh.normals)
        fmt::format_to(out, "vn {:.5f} {:.5f} {:.5f}\n", normal.x, normal.y, normal.z);
    for (auto i = mesh.indices.begin(); i != mesh.indices.end(); i += 3)
        fmt::format_to(out, "f {0}//{0} {1}//{1} {2}//{2}\n", i[0] + 1, i[1] + 1, i[2] + 1);
    return text;
}

std::string encode_obj(const OozeSkin& skin) {
    std::string text = obj_positions(skin.positions, skin.vertex_count);
    const auto out = std::back_inserter(text);
    for (size_t i = 0; i < skin.vertex_count; ++i)
        fmt::format_to(out, "vt {:.6f} {:.6f}\n", skin.uvs[2 * i], 1 - skin.uvs[2 * i + 1]);
    for (size_t i = 0; i < skin.vertex_count; ++i)
        fmt::format_to(out, "vn {:.5f}\n", fmt::join(std::span(skin.normals + 3 * i, 3), " "));
    for (const uint32_t* i = skin.indices; i != skin.indices + 3 * skin.triangle_count; i += 3)
        fmt::format_to(out, "f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n", i[0] + 1, i[1] + 1, i[2] + 1);
    return text;
}

std::string encode_obj(std::span<const OozeTrailRung> rungs) {
    std::string text;
    const auto out = std::back_inserter(text);
    for (const OozeTrailRung& rung : rungs)
        fmt::format_to(out, "v {:.8f}\nv {:.8f}\n", fmt::join(rung.left, " "), fmt::join(rung.right, " "));
    for (const OozeTrailRung& rung : rungs) fmt::format_to(out, "vt 0 {0:.6f}\nvt 1 {0:.6f}\n", rung.distance);
    for (size_t i = 1; i < rungs.size(); ++i) {
        if (rungs[i].joined != 0)
            fmt::format_to(out, "f {0}/{0} {1}/{1} {3}/{3}\nf {0}/{0} {3}/{3} {2}/{2}\n", 2 * i - 1, 2 * i, 2 * i + 1,
                           2 * i + 2);
    }
    return text;
}

std::string encode_png(std::span<const uint32_t> image, Size size) {
    return encode_png({reinterpret_cast<const uint8_t*>(image.data()), image.size_bytes()}, size, 3);
}

std::string encode_png(std::span<const uint8_t> pixels, Size size, int channels) {
    std::string kept, bytes;
    for (size_t i = 0; i < pixels.size(); i += 4) kept.append(reinterpret_cast<const char*>(&pixels[i]), channels);
    const auto collect = [](void* to, void* data, int count) {
        static_cast<std::string*>(to)->append(static_cast<char*>(data), count);
    };
    if (stbi_write_png_to_func(collect, &bytes, int(size.width), int(size.height), channels, kept.data(), 0) == 0) {
        throw std::runtime_error("cannot encode a PNG");
    }
    return bytes;
}

// stb writes only 8 bits a channel.
std::string encode_png(std::span<const uint16_t> pixels, Size size, int channels) {
    constexpr std::array<char, 5> kColorTypes = {0, 0, 4, 2, 6}; // by the number of channels
    std::string rows;
    for (size_t pixel = 0; pixel < size.pixels(); ++pixel) {
        if (pixel % size.width == 0) rows.push_back(0); // the row's filter: none
        for (const uint16_t value : pixels.subspan(4 * pixel, channels))
            rows.insert(rows.end(), {char(value >> 8), char(value)});
    }
    const std::string header =
        big_endian_32(size.width) + big_endian_32(size.height) + std::string{16, kColorTypes.at(channels), 0, 0, 0};
    return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", header) + png_chunk("IDAT", deflated(rows)) + png_chunk("IEND", "");
}

std::string encode_pfm(std::span<const vec4> pixels, Size size, int first_channel, int channels) {
    std::string bytes = fmt::format("{}\n{} {}\n-1.0\n", channels == 3 ? "PF" : "Pf", size.width, size.height);
    for (size_t row = size.height; row-- > 0;) { // the format starts at the bottom
        for (const vec4& pixel : pixels.subspan(row * size.width, size.width)) {
            for (int channel = 0; channel < channels; ++channel) append(bytes, pixel[first_channel + channel]);
        }
    }
    return bytes;
}

std::string encode_pfm(const OozeSpriteWaves& waves) {
    const Size size = {waves.width, waves.height};
    return encode_pfm(std::vector<vec4>(waves.heights, waves.heights + size.pixels()), size, 0, 1);
}

std::string encode_exr(std::span<const vec3> pixels, Size size, bool is_half) {
    using namespace std::string_literals;
    constexpr uint32_t kBlockRows = 16;
    constexpr char kZip = 3;
    std::string file = "\x76\x2f\x31\x01\x02\0\0\0"s, channels;
    const auto attribute = [&](const std::string& name_and_type, auto... values) {
        append(file += name_and_type + '\0', int32_t((sizeof values + ...)), values...);
    };
    for (const char name : {'B', 'G', 'R'}) append(channels, name, '\0', is_half ? 1 : 2, 0, 1, 1);
    append(file += "channels\0chlist\0"s, int32_t(channels.size() + 1));
    file += channels + '\0';
    attribute("compression\0compression"s, kZip);
    for (const char* window : {"dataWindow", "displayWindow"})
        attribute(window + "\0box2i"s, 0, 0, size.width - 1, size.height - 1);
    attribute("lineOrder\0lineOrder"s, '\0');
    attribute("pixelAspectRatio\0float"s, 1.0f);
    attribute("screenWindowCenter\0v2f"s, 0.0f, 0.0f);
    attribute("screenWindowWidth\0float"s, 1.0f);
    file += '\0';
    const size_t first_block = file.size() + sizeof(uint64_t) * ((size.height + kBlockRows - 1) / kBlockRows);
    std::string blocks;
    for (uint32_t top = 0; top < size.height; top += kBlockRows) {
        std::string rows;
        for (size_t row = top; row < std::min(top + kBlockRows, size.height); ++row) {
            for (const int channel : {2, 1, 0}) {
                for (const vec3& pixel : pixels.subspan(row * size.width, size.width))
                    is_half ? append(rows, glm::packHalf1x16(pixel[channel])) : append(rows, pixel[channel]);
            }
        }
        append(file, uint64_t(first_block + blocks.size()));
        rows = exr_zipped(rows);
        append(blocks, top, uint32_t(rows.size()));
        blocks += rows;
    }
    return file + blocks;
}

WebpVideoWriter::WebpVideoWriter(Size size) : encoder_(new_encoder(size), WebPAnimEncoderDelete), size_(size) {
    if (!encoder_) throw std::runtime_error("cannot start a WebP animation of this size");
}

void WebpVideoWriter::add(std::span<const uint32_t> image, double seconds) {
    WebPConfig config;
    WebPPicture picture;
    if (WebPConfigPreset(&config, WEBP_PRESET_PHOTO, 90) == 0 || WebPPictureInit(&picture) == 0)
        throw std::runtime_error("cannot start the WebP encoder");
    config.method = 3;
    picture.use_argb = 1;
    picture.width = int(size_.width);
    picture.height = int(size_.height);
    const bool added =
        WebPPictureImportRGBX(&picture, reinterpret_cast<const uint8_t*>(image.data()), 4 * picture.width) != 0 &&
        WebPAnimEncoderAdd(encoder_.get(), &picture, end_ms_, &config) != 0;
    WebPPictureFree(&picture);
    if (!added)
        throw std::runtime_error(std::string("cannot encode the video: ") + WebPAnimEncoderGetError(encoder_.get()));
    end_ms_ = int(std::lround(seconds * 1000));
}

std::string WebpVideoWriter::finish() {
    WebPData data{};
    if (WebPAnimEncoderAdd(encoder_.get(), nullptr, end_ms_, nullptr) == 0 ||
        WebPAnimEncoderAssemble(encoder_.get(), &data) == 0) {
        throw std::runtime_error(std::string("cannot finish the video: ") + WebPAnimEncoderGetError(encoder_.get()));
    }
    std::string bytes(data.bytes, data.bytes + data.size);
    WebPDataClear(&data);
    return bytes;
}

} // namespace stage
