#include "stage/export/vat_writer.h"

#include <fmt/format.h>

#include <numeric>

#include "stage/export/formats.h"
#include "stage/export/gltf_writer.h"

namespace stage {
namespace {

constexpr size_t kMaxImageSide = 8192;

const BakedFrame& largest_frame_of(const BakedBody& body) {
    return *std::ranges::max_element(body.frames, {}, [](const BakedFrame& frame) { return frame.indices.size(); });
}

/// Goo has different triangles in each frame, so its triangles share no vertices.
size_t texels_of(const BakedBody& body) {
    return body.is_goo ? largest_frame_of(body).indices.size() : body.uvs.size();
}

struct VatImages {
    size_t frame_texels;
    std::vector<vec3> positions, normals, colors;

    void add(const BakedBody& body, size_t first_texel) {
        for (size_t start = first_texel, count = texels_of(body); const BakedFrame& frame : body.frames) {
            for (size_t i = 0; i < count; ++i) {
                // Spare triangles shrink to a point.
                const bool is_spare = body.is_goo && i >= frame.indices.size();
                const size_t vertex = body.is_goo && !is_spare ? frame.indices[i] : i;
                positions[start + i] = frame.center + dvec3(is_spare ? vec3(0) : frame.positions[vertex]);
                normals[start + i] = is_spare ? vec3(0, 1, 0) : frame.normals[vertex];
                colors[start + i] = body.is_goo && !is_spare ? frame.colors[vertex] : vec3(body.color);
            }
            start += frame_texels;
        }
    }
};

/// The mesh stands in its largest frame, so that no importer drops a triangle for having no area.
size_t add_vat_node(GlbBuilder& file, const BakedBody& body, const VatImages& images, size_t first_texel, Size size) {
    using Use = GlbBuilder::Use;
    const size_t count = texels_of(body), frame = &largest_frame_of(body) - body.frames.data();
    const auto part_of = [&](const std::vector<vec3>& image) {
        const auto first = image.begin() + ptrdiff_t(frame * images.frame_texels + first_texel);
        return file.add_vectors(std::vector(first, first + ptrdiff_t(count)), Use::kVertices);
    };
    std::vector<glm::vec2> texels;
    for (size_t i = first_texel; i < first_texel + count; ++i)
        texels.push_back((glm::vec2(glm::uvec2(i % size.width, i / size.width)) + 0.5f) /
                         glm::vec2(size.width, size.height));
    std::vector<uint32_t> separate(count);
    std::iota(separate.begin(), separate.end(), 0);
    const GlbBuilder::Json primitive = {
        {"attributes",
         {{"POSITION", part_of(images.positions)},
          {"NORMAL", part_of(images.normals)},
          {"TEXCOORD_0", file.add_vectors(body.is_goo ? texels : body.uvs, Use::kVertices)},
          {"TEXCOORD_1", file.add_vectors(texels, Use::kVertices)}}},
        {"indices", file.add_indices(body.is_goo ? separate : body.indices)},
        {"material", add_material(file, body)}};
    return file.add("nodes", {{"name", body.name},
                              {"mesh", file.add("meshes", {{"primitives", GlbBuilder::Json::array({primitive})}})}});
}

} // namespace

VatFiles<std::filesystem::path> vat_paths(const std::filesystem::path& mesh) {
    if (mesh.empty()) return {};
    const auto beside = [&](const char* ending) { return std::filesystem::path(mesh).replace_extension(ending); };
    return {mesh, beside(".json"), beside(".positions.exr"), beside(".normals.exr"), beside(".colors.exr")};
}

void check_vat_frames(int frames) {
    if (size_t(frames) > kMaxImageSide)
        throw BadInput(
            fmt::format("--vat would hold {} frames, but takes at most {}; raise --every", frames, kMaxImageSide));
}

VatFiles<std::string> encode_vat(const Bake& bake) {
    const size_t frames = bake.steps().size();
    size_t texels = 0;
    for (const BakedBody* body : bake.bodies()) texels += texels_of(*body);
    const size_t rows = (texels + kMaxImageSide - 1) / kMaxImageSide;
    if (rows * frames > kMaxImageSide) {
        throw BadInput(fmt::format(
            "--vat would need {} frames of {} texels, which is more than {} by {}; raise --every, or lower --detail",
            frames, texels, kMaxImageSide, kMaxImageSide));
    }
    const Size size = {uint32_t((texels + rows - 1) / rows), uint32_t(rows * frames)};
    const std::vector blank(size.pixels(), vec3(0));
    VatImages images = {rows * size.width, blank, blank, blank};
    GlbBuilder file;
    GlbBuilder::Json nodes = GlbBuilder::Json::array();
    dvec3 low(HUGE_VAL), high(-HUGE_VAL);
    for (size_t first_texel = 0; const BakedBody* body : bake.bodies()) {
        images.add(*body, first_texel);
        nodes.push_back(add_vat_node(file, *body, images, first_texel, size));
        first_texel += texels_of(*body);
        for (const BakedFrame& frame : body->frames) {
            for (const vec3& position : frame.positions) {
                low = min(low, frame.center + dvec3(position));
                high = max(high, frame.center + dvec3(position));
            }
        }
    }
    file.add("scenes", {{"nodes", nodes}});
    const GlbBuilder::Json layout = {{"frames", frames},
                                     {"frames_per_second", 60.0 / (frames > 1 ? bake.steps()[1] : 1)},
                                     {"min", {low.x, low.y, low.z}},
                                     {"max", {high.x, high.y, high.z}}};
    return {file.finish(), layout.dump(1) + "\n", encode_exr(images.positions, size, false),
            encode_exr(images.normals, size, true), encode_exr(images.colors, size, true)};
}

} // namespace stage
