// Builds small glTF files, and measures imported meshes.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "stage/errors.h"
#include "stage/import/rig.h"
#include "support/files.h"

namespace test {

inline std::filesystem::path import_input(const std::string& name) {
    return source_folder() / "tests/import/files" / name;
}

inline std::vector<glm::vec3> triangle_corners(const stage::Mesh& mesh) {
    std::vector<glm::vec3> corners;
    corners.reserve(mesh.indices.size());
    for (const uint32_t index : mesh.indices) corners.push_back(mesh.positions[index]);
    return corners;
}

inline glm::vec3 mesh_size(const stage::Mesh& mesh) {
    glm::vec3 low(1e30f), high(-1e30f);
    for (const glm::vec3& corner : triangle_corners(mesh)) {
        low = min(low, corner);
        high = max(high, corner);
    }
    return high - low;
}

/// Negative if the mesh is inside out.
inline float mesh_volume(const stage::Mesh& mesh) {
    const std::vector<glm::vec3> corners = triangle_corners(mesh);
    float volume = 0;
    for (size_t i = 0; i < corners.size(); i += 3) volume += dot(corners[i], cross(corners[i + 1], corners[i + 2])) / 6;
    return volume;
}

template <class Vector>
testing::AssertionResult is_near(const Vector& actual, const Vector& expected, float tolerance = 1e-4f) {
    if (distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
    testing::AssertionResult failure = testing::AssertionFailure();
    for (int i = 0; i < Vector::length(); ++i) failure << actual[i] << " for " << expected[i] << "; ";
    return failure;
}

inline auto is_refused_for(const std::string& cause) {
    return testing::ThrowsMessage<stage::BadInput>(testing::HasSubstr(cause));
}

/// Starts as one node with the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0).
class GltfBuilder {
public:
    using Json = nlohmann::json;

    GltfBuilder() { attributes()["POSITION"] = add<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

    Json& primitive() { return json["meshes"][0]["primitives"][0]; }
    Json& attributes() { return primitive()["attributes"]; }
    /// Merges JSON text into the file. A list replaces the one that is there.
    void patch(const std::string& text) { json.merge_patch(Json::parse(text)); }

    size_t add_view(std::string_view bytes) {
        buffer.resize((buffer.size() + 3) / 4 * 4);
        json["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
        buffer += bytes;
        return json["bufferViews"].size() - 1;
    }

    /// Returns an accessor.
    template <class T>
    size_t add(const std::string& type, const std::vector<T>& values, bool is_normalized = false) {
        const size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type[3] - '0';
        const int component = std::is_floating_point_v<T> ? 5126 : 5118 + 2 * sizeof(T) + std::is_unsigned_v<T>;
        const size_t view = add_view({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
        json["accessors"].push_back({{"bufferView", view},
                                     {"componentType", component},
                                     {"type", type},
                                     {"count", values.size() / width},
                                     {"normalized", is_normalized}});
        return json["accessors"].size() - 1;
    }

    stage::Mesh load(stage::MaterialImport material_import = stage::MaterialImport::kKeep) {
        json["buffers"][0] = {{"uri", "a.bin"}, {"byteLength", buffer.size()}};
        folder.write("a.bin", buffer);
        return stage::import_mesh(folder.write("a.gltf", json.dump()), material_import);
    }

    Json json = Json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}]})");
    std::string buffer;
    TempFolder folder;
};

} // namespace test
