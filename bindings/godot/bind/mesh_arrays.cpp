#include "bind/mesh_arrays.h"

#include <numeric>

namespace godot {

MeshArrays::MeshArrays(const Variant& mesh) {
    constexpr int kTriangles = 3, kVertices = 0, kNormals = 1, kUvs = 4, kBones = 10, kWeights = 11, kIndices = 12;
    const auto append = []<class T>(std::vector<T>& to, const Variant& from) {
        to.insert(to.end(), from.span<T>().begin(), from.span<T>().end());
    };
    for (int surface = 0; surface < mesh.call("get_surface_count").integer(); ++surface) {
        if (mesh.is_a("ArrayMesh") && mesh.call("surface_get_primitive_type", surface).integer() != kTriangles)
            continue;
        const std::vector<Variant> arrays = mesh.call("surface_get_arrays", surface).items();
        const auto first = uint32_t(positions.size());
        append(positions, arrays.at(kVertices));
        append(normals, arrays[kNormals]);
        append(uvs, arrays[kUvs]);
        normals.resize(positions.size(), vec3(0));
        uvs.resize(positions.size(), vec2(0));
        const size_t count = positions.size() - first;
        // A vertex has 4 or 8 bones, with the heaviest first.
        const std::span own_bones = arrays[kBones].span<int32_t>();
        const std::span own_weights = arrays[kWeights].span<float>();
        for (size_t i = 0; i < 4 * count; ++i) {
            const size_t at = i / 4 * (own_bones.size() / count) + i % 4;
            bones.push_back(own_bones.empty() ? 0 : own_bones[at]);
            weights.push_back(own_bones.empty() ? 1 : own_weights[at]);
        }
        std::vector<int32_t> corners;
        append(corners, arrays[kIndices]);
        if (corners.empty()) {
            corners.resize(count);
            std::iota(corners.begin(), corners.end(), 0);
        }
        // Godot's triangles are clockwise.
        for (auto corner = corners.rbegin(); corner != corners.rend(); ++corner) indices.push_back(first + *corner);
        surfaces.push_back({mesh.call("surface_get_material", surface), corners.size() / 3});
    }
}

OozeMesh MeshArrays::view() const {
    return {reinterpret_cast<const float*>(positions.data()), indices.data(), positions.size(), indices.size() / 3};
}

} // namespace godot
