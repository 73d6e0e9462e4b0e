#include "stage/export/formats.h"

#include <fmt/format.h>
#include <stb_image_write.h>
#include <webp/encode.h>
#include <webp/mux.h>
#include <zlib.h>

#include <array>
#include <bit>
#include <stdexcept>
#include <vector>

#include "stage/export/normals.h"

namespace stage {
namespace {

static_assert(std::endian::native == std::endian::little, "the files say that they are little-endian");

void append(std::string& bytes, float value) { bytes.append(std::bit_cast<std::array<char, 4>>(value).data(), 4); }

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

std::string encode_obj(const OozeSurface& surface) {
    std::string text = obj_positions(surface.positions, surface.vertex_count);
    const auto out = std::back_inserter(text);
    std::vector<vec3> offsets(surface.vertex_count);
    for (size_t i = 0; i < offsets.size(); ++i)
        offsets[i] = make_vec3(surface.positions + 3 * i) - make_vec3(surface.positions);
    for (const vec3& normal : smooth_normals(offsets, {surface.indices, 3 * surface.triangle_count}))
        fmt::format_to(out, "vn {:.5f} {:.5f} {:.5f}\n", normal.x, normal.y, normal.z);
    for (const uint32_t* i = surface.indices; i != surface.indices + 3 * surface.triangle_count; i += 3)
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
    std::vector<Bytef> rows;
    for (size_t pixel = 0; pixel < size.pixels(); ++pixel) {
        if (pixel % size.width == 0) rows.push_back(0); // the row's filter: none
        for (const uint16_t value : pixels.subspan(4 * pixel, channels))
            rows.insert(rows.end(), {Bytef(value >> 8), Bytef(value)});
    }
    uLongf length = compressBound(rows.size());
    std::string deflated(length, '\0');
    if (compress(reinterpret_cast<Bytef*>(deflated.data()), &length, rows.data(), rows.size()) != Z_OK)
        throw std::runtime_error("cannot encode a PNG");
    deflated.resize(length);
    const std::string header =
        big_endian_32(size.width) + big_endian_32(size.height) + std::string{16, kColorTypes.at(channels), 0, 0, 0};
    return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", header) + png_chunk("IDAT", deflated) + png_chunk("IEND", "");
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
