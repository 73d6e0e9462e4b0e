#include "stage/import/gltf_primitives.h"

#include <numeric>

#include "stage/import/gltf_accessors.h"
#include "stage/import/refusals.h"

namespace stage {
namespace {

enum PrimitiveMode : size_t { kTriangleList = 4, kTriangleStrip, kTriangleFan };

std::vector<uint32_t> as_triangle_list(std::vector<uint32_t> indices, size_t mode) {
    if (mode == kTriangleList) {
        indices.resize(indices.size() / 3 * 3);
        return indices;
    }
    std::vector<uint32_t> list;
    for (size_t i = 0; i + 2 < indices.size(); ++i) {
        const std::array corners = mode == kTriangleFan
                                       ? std::array{indices[i + 1], indices[i + 2], indices[0]}
                                       : std::array{indices[i], indices[i + 1 + i % 2], indices[i + 2 - i % 2]};
        // Strips are joined by triangles that repeat a vertex.
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0])
            list.insert(list.end(), corners.begin(), corners.end());
    }
    return list;
}

/// Renumbers the indices to leave no gaps, and returns the vertices' old numbers. Primitives often share one accessor.
std::vector<uint32_t> compact_indices(std::vector<uint32_t>& indices) {
    if (indices.empty()) return {};
    const auto [lowest, highest] = std::ranges::minmax(indices);
    std::vector<uint32_t> numbers(size_t(highest - lowest) + 1);
    for (const uint32_t index : indices) numbers[index - lowest] = 1;
    std::vector<uint32_t> used;
    for (size_t i = 0; i < numbers.size(); ++i) {
        if (numbers[i] == 0) continue;
        numbers[i] = uint32_t(used.size());
        used.push_back(lowest + uint32_t(i));
    }
    for (uint32_t& index : indices) index = numbers[index - lowest];
    return used;
}

/// The attributes of a primitive, or of one of its morph targets.
class GltfAttributes {
public:
    GltfAttributes(GltfDocument& document, const GltfJson& json, std::map<std::string, GltfAccessor> decoded = {})
        : document_(document), json_(json), accessors_(std::move(decoded)) {}

    /// Null if there is no such attribute.
    const GltfAccessor* find(const std::string& name) {
        if (!json_.contains(name)) return nullptr;
        return &accessors_.try_emplace(name, document_, whole_member(json_, name.c_str())).first->second;
    }

    /// `base` is 1 for a primitive's own values, and 0 for a morph target's offsets.
    Vertices read_vertices(std::span<const uint32_t> used, const GltfShading* shading, float base) {
        Vertices vertices;
        if (const GltfAccessor* positions = find("POSITION")) vertices.positions = positions->gather<vec3>(used);
        if (const GltfAccessor* normals = find("NORMAL")) vertices.normals = normals->gather<vec3>(used);
        if (shading == nullptr) return vertices;
        if (const GltfAccessor* uvs = find(fmt::format("TEXCOORD_{}", shading->uv_set))) {
            vertices.uvs = uvs->gather<vec2>(used);
            for (vec2& uv : vertices.uvs) uv = shading->uv_transform * vec3(uv, base);
        }
        if (const GltfAccessor* colors = find("COLOR_0")) {
            vertices.colors = colors->gather(used, 3, vec4(base));
            for (vec4& color : vertices.colors) color.a = shading->uses_alpha ? color.a : base;
        }
        return vertices;
    }

    std::vector<Rig::Influence> read_influences(std::span<const uint32_t> used) {
        std::vector<Rig::Influence> influences;
        for (int set = 0;; ++set) {
            const GltfAccessor* joint_set = find(fmt::format("JOINTS_{}", set));
            const GltfAccessor* weight_set = find(fmt::format("WEIGHTS_{}", set));
            if (joint_set == nullptr || weight_set == nullptr) return influences;
            const std::vector<vec4> joints = joint_set->gather<vec4>(used, 1);
            const std::vector<vec4> weights = weight_set->gather<vec4>(used, 1);
            for (uint32_t vertex = 0; vertex < used.size(); ++vertex) {
                for (int i = 0; i < 4; ++i) {
                    const float joint = joints[vertex][i];
                    if (!(weights[vertex][i] > 0)) continue;
                    if (!(joint >= 0 && joint <= UINT16_MAX)) refuse_broken("a vertex has the joint {}", joint);
                    influences.push_back({vertex, uint32_t(joint), weights[vertex][i]});
                }
            }
        }
    }

private:
    GltfDocument& document_;
    const GltfJson& json_;
    std::map<std::string, GltfAccessor> accessors_;
};

} // namespace

Rig::Primitive read_gltf_primitive(GltfDocument& document, const GltfJson& json, const GltfShading* shading) {
    const size_t mode = whole_member(json, "mode", kTriangleList);
    if (mode > kTriangleFan) refuse_broken("a primitive has the unknown mode {}", mode);
    if (mode < kTriangleList || !json.at("attributes").contains("POSITION")) return {};

    const GltfJson& compression = extension_in(json, "KHR_draco_mesh_compression");
    DracoPrimitive draco = compression.is_null() ? DracoPrimitive() : decode_draco(document, json, compression);
    GltfAttributes attributes(document, json["attributes"], std::move(draco.attributes));
    const size_t count = attributes.find("POSITION")->count();
    Rig::Primitive primitive;
    if (!compression.is_null()) {
        primitive.indices = std::move(draco.indices);
    } else if (json.contains("indices")) {
        primitive.indices =
            as_triangle_list(GltfAccessor(document, whole_member(json, "indices")).indices(count), mode);
    } else {
        std::vector<uint32_t> in_order(count);
        std::iota(in_order.begin(), in_order.end(), 0);
        primitive.indices = as_triangle_list(std::move(in_order), mode);
    }

    const std::vector<uint32_t> used = compact_indices(primitive.indices);
    primitive.vertices = attributes.read_vertices(used, shading, 1);
    primitive.influences = attributes.read_influences(used);
    for (const GltfJson& target : member_of(json, "targets"))
        primitive.targets.push_back({"", GltfAttributes(document, target).read_vertices(used, shading, 0)});
    return primitive;
}

} // namespace stage
