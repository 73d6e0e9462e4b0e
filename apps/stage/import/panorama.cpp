#include "stage/import/panorama.h"

#include <fmt/format.h>
#include <stb_image.h>

#include <fstream>
#include <memory>

#include "stage/errors.h"
#include "stage/files.h"

namespace stage {
namespace {

constexpr int kMaxFileSide = 16384, kMaxKeptSide = 2048;

/// stb reads zeros past a file's end, and may then never finish. This reader records the overrun, and supplies bytes on
/// which stb does finish.
struct Stream {
    std::ifstream file;
    bool is_cut_short = false;

    static int read(void* user, char* data, int size) {
        Stream& stream = *static_cast<Stream*>(user);
        const auto count = int(stream.file.read(data, size).gcount());
        if (count > 0) return count;
        stream.is_cut_short = true;
        data[0] = '\xff';
        return 1;
    }
    static void skip(void* user, int count) { static_cast<Stream*>(user)->file.seekg(count, std::ios::cur); }
    static int is_at_end(void* user) { return int(static_cast<Stream*>(user)->file.peek() == EOF); }
};

constexpr stbi_io_callbacks kCallbacks = {Stream::read, Stream::skip, Stream::is_at_end};

Panorama shrunk(const float* rgb, int width, int height) {
    const int factor = (std::max(width, height) - 1) / kMaxKeptSide + 1;
    Panorama panorama = {{uint32_t(std::max(width / factor, 1)), uint32_t(std::max(height / factor, 1))}, {}};
    panorama.pixels.assign(panorama.size.pixels(), vec4(0));
    for (size_t y = 0; y < size_t(height); ++y) {
        vec4* row = &panorama.pixels[y * panorama.size.height / height * panorama.size.width];
        for (size_t x = 0; x < size_t(width); ++x)
            row[x * panorama.size.width / width] += vec4(min(make_vec3(rgb + 3 * (y * width + x)), 1e9f), 1);
    }
    for (vec4& pixel : panorama.pixels) pixel = pixel / pixel.w;
    return panorama;
}

} // namespace

vec3 Panorama::direction_at(size_t pixel) const {
    const size_t row = pixel / size.width;
    const float around = 2 * kPi * ((float(pixel % size.width) + 0.5f) / float(size.width) - 0.5f);
    const float down = kPi * (float(row) + 0.5f) / float(size.height);
    return {std::sin(down) * std::sin(around), std::cos(down), -std::sin(down) * std::cos(around)};
}

float Panorama::solid_angle_at(size_t pixel) const {
    const size_t row = pixel / size.width;
    const double step = glm::pi<double>() / size.height;
    return float(2 * kPi / double(size.width) * (std::cos(step * double(row)) - std::cos(step * double(row + 1))));
}

Panorama read_panorama(const std::filesystem::path& path) {
    require_file(path);
    const auto open = [&] { return Stream{std::ifstream(path, std::ios::binary)}; };
    int width = 0, height = 0;
    if (Stream stream = open(); stbi_is_hdr_from_callbacks(&kCallbacks, &stream) == 0)
        throw BadInput("it must be a Radiance .hdr panorama");
    if (stbi_info(path.string().c_str(), &width, &height, nullptr) == 0)
        throw BadInput("its header must say FORMAT=32-bit_rle_rgbe, and then -Y HEIGHT +X WIDTH");
    if (std::min(width, height) < 1 || std::max(width, height) > kMaxFileSide)
        throw BadInput(fmt::format("it is {}x{}, but each side must be from 1 to {}", width, height, kMaxFileSide));
    // Even runs take a byte for every 16 pixels.
    if (std::filesystem::file_size(path) < size_t(width) * height / 16) throw BadInput("the file is cut short");

    Stream stream = open();
    const std::unique_ptr<float, void (*)(void*)> rgb(
        stbi_loadf_from_callbacks(&kCallbacks, &stream, &width, &height, nullptr, 3), stbi_image_free);
    if (stream.is_cut_short) throw BadInput("the file is cut short");
    if (!rgb) throw BadInput(fmt::format("the file is damaged ({})", stbi_failure_reason()));
    return shrunk(rgb.get(), width, height);
}

} // namespace stage
