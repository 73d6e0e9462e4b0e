#include "stage/import/samplers.h"

#include <algorithm>
#include <cstring>

namespace stage {
namespace {

/// One axis of a baked texture.
struct BakedAxis {
    double low, high;              ///< the file's texture coordinates at its two ends
    std::vector<uint32_t> sources; ///< the source texel of each baked texel

    float coordinate(float given) const { return float((given - low) / (high - low)); }
};

/// `used` is the least and the greatest coordinate of the vertices. Each source texel becomes `zoom` texels.
BakedAxis bake_axis(Wrap wrap, int size, vec2 used, int zoom) {
    constexpr double kMaxBakedSide = 8192;
    double first = 0; // in source texels
    double end = wrap == Wrap::kMirror ? 2 * size : size;
    const bool stays_inside = used.x >= 0 && used.y <= 1;
    if (wrap == Wrap::kClamp || (wrap == Wrap::kMirror && stays_inside)) {
        // The margin keeps the filter, and the first mip levels, from reaching the opposite edge.
        const int margin = std::max(size / 64, 1);
        first = std::floor(double(used.x) * size) - margin;
        end = std::ceil(double(used.y) * size) + margin;
    }
    BakedAxis axis = {first / size, end / size, {}};
    const double count = std::min((end - first) * zoom, kMaxBakedSide);
    for (int i = 0; i < count; ++i) {
        const auto texel = int64_t(std::floor(first + (i + 0.5) * (end - first) / count));
        const int64_t mirrored = texel < 0 ? -1 - texel : std::min(texel, 2 * size - 1 - texel);
        axis.sources.push_back(uint32_t(std::clamp<int64_t>(wrap == Wrap::kMirror ? mirrored : texel, 0, size - 1)));
    }
    return axis;
}

/// Returns the new texture's axes.
std::array<BakedAxis, 2> bake_sampler(MeshMaterial& material, vec2 low, vec2 high) {
    constexpr int kCrispSide = 1024, kMaxZoom = 32;
    const Image& source = material.texture;
    const glm::ivec2 size(source.size.width, source.size.height);
    const int zoom = material.sampler.is_nearest ? std::clamp(kCrispSide / std::max(size.x, size.y), 1, kMaxZoom) : 1;
    const auto axis = [&](int i) { return bake_axis(material.sampler.wrap[i], size[i], {low[i], high[i]}, zoom); };
    std::array axes = {axis(0), axis(1)};
    Image baked = {{uint32_t(axes[0].sources.size()), uint32_t(axes[1].sources.size())}, {}};
    baked.pixels.resize(4 * baked.size.pixels());
    uint8_t* texel = baked.pixels.data();
    for (const size_t row : axes[1].sources) {
        for (const size_t column : axes[0].sources) {
            std::memcpy(texel, &source.pixels[4 * (row * size.x + column)], 4);
            texel += 4;
        }
    }
    material.texture = std::move(baked);
    material.sampler = {};
    return axes;
}

} // namespace

void bake_samplers(Mesh& mesh) {
    constexpr float kMaxCoordinate = 1e6f; // the library refuses a model beyond this
    std::vector<std::vector<uint32_t>> vertices(mesh.materials.size());
    std::vector<bool> is_listed(mesh.positions.size());
    const uint32_t* corners = mesh.indices.data();
    for (const Mesh::Part& part : mesh.parts) {
        for (size_t i = 0; i < 3 * part.triangles; ++i, ++corners) {
            if (!is_listed[*corners]) vertices[part.material].push_back(*corners);
            is_listed[*corners] = true;
        }
    }
    for (size_t i = 0; i < mesh.materials.size(); ++i) {
        MeshMaterial& material = mesh.materials[i];
        const bool is_default = material.sampler.wrap == Sampler().wrap && !material.sampler.is_nearest;
        if (is_default || material.texture.pixels.empty()) continue;
        // Materials that share an image and stay within it get equal textures, which the library is given once.
        vec2 low(0), high(1);
        for (const uint32_t vertex : vertices[i]) {
            if (!(length(mesh.uvs[vertex]) < kMaxCoordinate)) continue;
            low = min(low, mesh.uvs[vertex]);
            high = max(high, mesh.uvs[vertex]);
        }
        const auto [u, v] = bake_sampler(material, low, high);
        for (const uint32_t vertex : vertices[i])
            mesh.uvs[vertex] = {u.coordinate(mesh.uvs[vertex].x), v.coordinate(mesh.uvs[vertex].y)};
    }
}

} // namespace stage
