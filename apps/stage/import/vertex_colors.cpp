#include "stage/import/vertex_colors.h"

#include <algorithm>
#include <bit>
#include <glm/gtc/color_space.hpp>

#include "stage/import/weld.h"

namespace stage {
namespace {

using glm::ivec2;

constexpr int kMaxAtlasSide = 4096;

/// A triangle's rectangle in the atlas. Its first corner is `margin` texels in, and the other two lie `span` texels
/// from that one along x and along y.
struct ColorTile {
    size_t triangle;
    size_t material;
    int first_corner;
    ivec2 span, margin;
    ivec2 origin{0};

    ivec2 size() const { return span + 2 * margin + 1; }
};

/// Tables for sRGB, since an atlas has millions of texels.
class SrgbTables {
public:
    SrgbTables() {
        for (size_t i = 0; i < linear_.size(); ++i) linear_[i] = convertSRGBToLinear(vec3(float(i) / 255)).x;
        for (size_t i = 0; i < encoded_.size(); ++i)
            encoded_[i] = uint8_t(std::lround(255 * convertLinearToSRGB(vec3(float(i) / kSteps)).x));
    }

    vec4 decode(const uint8_t* texel) const {
        return {linear_[texel[0]], linear_[texel[1]], linear_[texel[2]], float(texel[3]) / 255};
    }
    /// Each channel must be from 0 to 1.
    void encode(vec4 color, uint8_t* texel) const {
        for (int i = 0; i < 3; ++i) texel[i] = encoded_[size_t(color[i] * kSteps)];
        texel[3] = uint8_t(color.a * 255.999f);
    }

private:
    static constexpr size_t kSteps = 16383;
    std::array<float, 256> linear_;
    std::array<uint8_t, kSteps + 1> encoded_;
};

/// Samples an image as the library does: bilinear and repeating. White for an empty image.
vec4 sample_linear(const Image& image, vec2 uv, const SrgbTables& srgb) {
    if (image.pixels.empty() || !std::isfinite(uv.x + uv.y)) return vec4(1);
    const ivec2 size(image.size.width, image.size.height);
    const vec2 place = fract(uv) * vec2(size) + vec2(size) - 0.5f;
    const auto texel = [&](int x, int y) {
        const ivec2 at = (ivec2(place) + ivec2(x, y)) % size;
        return srgb.decode(&image.pixels[4 * (size_t(at.y) * size.x + at.x)]);
    };
    const vec2 along = fract(place);
    return mix(mix(texel(0, 0), texel(1, 0), along.x), mix(texel(0, 1), texel(1, 1), along.x), along.y);
}

vec4 paint_of(const MeshMaterial& material, vec4 vertex_color) {
    if (material.vertex_alpha_cutoff) vertex_color.a = vertex_color.a >= *material.vertex_alpha_cutoff ? 1 : 0;
    return material.color * vertex_color;
}

/// A triangle's three values, from the corner `first` on.
template <class T>
std::array<T, 3> at_corners(const std::vector<T>& values, const Mesh& mesh, size_t triangle, int first = 0) {
    const auto at = [&](int i) { return values[mesh.indices[3 * triangle + (first + i) % 3]]; };
    return {at(0), at(1), at(2)};
}

/// The tile of a triangle that needs one. `extent` is the mesh's diagonal, and `detail` scales the texels' density.
std::optional<ColorTile> tile_for(const Mesh& mesh, size_t triangle, size_t material, float extent, float detail) {
    constexpr float kTexelsAcrossMesh = 128, kMaxPlainSpan = 16, kMaxTexturedSpan = 1024;
    constexpr float kVisibleChange = 2.0f / 255; // in the root of a colour, which is near sRGB
    constexpr float kRippleShift = 0.04f;        // of `extent`: how far a crawler's ripples move its paint
    constexpr size_t kMaxParticleTriangles = 256;
    const Image& texture = mesh.materials[material].texture;
    const auto [a, b, c] = at_corners(mesh.colors, mesh, triangle);
    const vec4 change = sqrt(max(a, max(b, c))) - sqrt(min(a, min(b, c)));
    const std::array corners = at_corners(mesh.positions, mesh, triangle);
    const auto edge = [&](int from) { return distance(corners[from % 3], corners[(from + 1) % 3]); };
    const float texel = extent / (kTexelsAcrossMesh * detail);
    const bool shows_gradient =
        any(greaterThan(change, vec4(kVisibleChange))) && std::max({edge(0), edge(1), edge(2)}) > texel;
    // A particle's mesh is drawn with one texture, and without its parts' colours.
    const bool may_be_particle = mesh.indices.size() <= 3 * kMaxParticleTriangles && texture.pixels.empty() &&
                                 mesh.materials[material].color.a > 0;
    if (!shows_gradient && !may_be_particle) return std::nullopt;

    // With the shortest edge along x, a sliver gets a narrow tile.
    const int first = std::ranges::min(std::array{0, 1, 2}, {}, edge);
    const vec2 lengths(edge(first), edge(first + 2));
    vec2 span = min(lengths / texel, kMaxPlainSpan);
    const auto [u, v, w] = at_corners(mesh.uvs, mesh, triangle, first);
    const vec2 size(texture.size.width, texture.size.height);
    span = max(span, detail * vec2(length((v - u) * size), length((w - u) * size)));
    const auto whole = [](vec2 value, float low, float high) {
        return ivec2(std::fmin(std::fmax(std::ceil(value.x), low), high),
                     std::fmin(std::fmax(std::ceil(value.y), low), high));
    };
    const ivec2 texels = whole(span, 2, kMaxTexturedSpan * detail + 2);
    return ColorTile{triangle, material, first, texels, whole(kRippleShift * extent * vec2(texels) / lengths, 4, 12)};
}

/// Places the tiles in rows, tallest first, and returns the atlas's size.
glm::i64vec2 pack_tiles(std::vector<ColorTile>& tiles) {
    std::vector<ColorTile*> order;
    double area = 0;
    int widest = 0;
    for (ColorTile& tile : tiles) {
        order.push_back(&tile);
        area += tile.size().x * tile.size().y;
        widest = std::max(widest, tile.size().x);
    }
    std::ranges::stable_sort(order, std::greater(), [](const ColorTile* tile) { return tile->size().y; });
    glm::i64vec2 size(std::min<uint32_t>(std::bit_ceil(uint32_t(std::sqrt(area) + widest)), kMaxAtlasSide), 0);
    glm::i64vec2 next(size.x, 0);
    for (ColorTile* tile : order) {
        if (next.x + tile->size().x > size.x) {
            next = {0, size.y};
            size.y += tile->size().y;
        }
        tile->origin = next;
        next.x += tile->size().x;
    }
    return size;
}

void paint_tile(const Mesh& mesh, const ColorTile& tile, const SrgbTables& srgb, Image& atlas) {
    const MeshMaterial& material = mesh.materials[tile.material];
    const auto [a, b, c] = at_corners(mesh.colors, mesh, tile.triangle, tile.first_corner);
    const auto [u, v, w] = at_corners(mesh.uvs, mesh, tile.triangle, tile.first_corner);
    const vec4 low = min(a, min(b, c));
    const vec4 high = max(a, max(b, c));
    for (int y = 0; y < tile.size().y; ++y) {
        for (int x = 0; x < tile.size().x; ++x) {
            const vec2 weights = vec2(ivec2(x, y) - tile.margin) / vec2(tile.span);
            const vec4 color = clamp(a + (b - a) * weights.x + (c - a) * weights.y, low, high);
            const vec4 texel = sample_linear(material.texture, u + (v - u) * weights.x + (w - u) * weights.y, srgb);
            srgb.encode(min(paint_of(material, color) * texel, 1.0f),
                        &atlas.pixels[4 * (size_t(tile.origin.y + y) * atlas.size.width + tile.origin.x + x)]);
        }
    }
}

/// Gives the tile's triangle vertices of its own, whose coordinates are in the atlas.
void map_to_tile(Mesh& mesh, const ColorTile& tile, Size atlas) {
    for (int i = 0; i < 3; ++i) {
        uint32_t& index = mesh.indices[3 * tile.triangle + (tile.first_corner + i) % 3];
        const ivec2 texel = tile.origin + tile.margin + tile.span * ivec2(i == 1, i == 2);
        mesh.positions.push_back(mesh.positions[index]);
        mesh.normals.push_back(mesh.normals[index]);
        mesh.uvs.push_back((vec2(texel) + 0.5f) / vec2(atlas.width, atlas.height));
        index = uint32_t(mesh.positions.size() - 1);
    }
}

/// Lays out the tiles in the triangles' order, at the finest detail that fits one atlas.
std::vector<ColorTile> plan_tiles(const Mesh& mesh, Size& atlas) {
    vec3 low = mesh.positions[0], high = low;
    for (const vec3& position : mesh.positions) {
        low = min(low, position);
        high = max(high, position);
    }
    for (float detail = 1;; detail *= 0.8f) {
        std::vector<ColorTile> tiles;
        for (size_t triangle = 0; const Mesh::Part& part : mesh.parts) {
            for (size_t i = 0; i < part.triangles; ++i, ++triangle) {
                if (const auto tile = tile_for(mesh, triangle, part.material, distance(low, high), detail))
                    tiles.push_back(*tile);
            }
        }
        const glm::i64vec2 size = pack_tiles(tiles);
        if (size.y > kMaxAtlasSide) continue;
        atlas = {uint32_t(size.x), uint32_t(size.y)};
        return tiles;
    }
}

/// Splits the parts wherever the paint changes, and gives each material its mean colour.
void split_parts(Mesh& mesh, const std::vector<ColorTile>& tiles, size_t atlas_material) {
    std::vector<Mesh::Part> parts;
    std::vector<glm::dvec4> sums(mesh.materials.size(), glm::dvec4(0));
    auto tile = tiles.begin();
    for (size_t triangle = 0; const Mesh::Part& whole : mesh.parts) {
        for (size_t i = 0; i < whole.triangles; ++i, ++triangle) {
            const auto [a, b, c] = at_corners(mesh.colors, mesh, triangle);
            const vec4 mean = a + (b - a + c - a) / 3.0f;
            sums[whole.material] += glm::dvec4(dvec3(mean), 1);
            Mesh::Part part = {0, whole.material, clamp(paint_of(mesh.materials[whole.material], mean), 0.0f, 1.0f)};
            if (tile != tiles.end() && tile->triangle == triangle) {
                part = {0, atlas_material};
                ++tile;
            }
            if (parts.empty() || parts.back().material != part.material || parts.back().color != part.color)
                parts.push_back(part);
            ++parts.back().triangles;
        }
    }
    mesh.parts = std::move(parts);
    for (size_t i = 0; i < sums.size(); ++i) {
        if (sums[i].w > 0) mesh.materials[i].color *= vec4(sums[i] / sums[i].w);
    }
}

} // namespace

void bake_vertex_colors(Mesh& mesh) {
    if (std::ranges::all_of(mesh.colors, [](vec4 color) { return color == vec4(1); })) {
        mesh.colors = {};
        return;
    }
    for (vec4& color : mesh.colors) color = any(isnan(color)) ? vec4(1) : clamp(color, 0.0f, 1.0f);
    MeshMaterial atlas;
    const std::vector<ColorTile> tiles = plan_tiles(mesh, atlas.texture.size);
    atlas.texture.pixels.resize(4 * atlas.texture.size.pixels(), 255);
    const SrgbTables srgb;
    for (const ColorTile& tile : tiles) paint_tile(mesh, tile, srgb, atlas.texture);
    split_parts(mesh, tiles, mesh.materials.size());
    for (const ColorTile& tile : tiles) map_to_tile(mesh, tile, atlas.texture.size);
    if (!tiles.empty()) mesh.materials.push_back(std::move(atlas));
    mesh.colors = {};
    weld_vertices(mesh);
}

} // namespace stage
