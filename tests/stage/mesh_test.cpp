#include "stage/import/mesh.h"

#include "geometry/mesh.h"
#include "stage/errors.h"
#include "support/machine.h"

namespace {

using namespace test;

ooze::Box<float> bounds_of(const stage::Mesh& mesh) {
    ooze::Box<float> box;
    for (const uint32_t index : mesh.indices) box.include(mesh.positions[index]);
    return box;
}

TEST(Import, each_text_format_gives_the_same_triangle) {
    const TempFolder folder;
    for (
        const auto& [name, text] : std::initializer_list<std::pair<const char*, const char*>>{
            {"a.obj", "mtllib missing.mtl\nv 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n"},
            {"a.stl",
             "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 "
             "0\nendloop\nendfacet\nendsolid a\n"},
            {"a.ply",
             "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nelement "
             "face 1\n"
             "property list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 2 0\n3 0 1 2\n"},
            {"a.gltf",
             R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "scale": [1, 2, 1]}],
                  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
                  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
                  "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36,
                  "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})"},
        }) {
        const stage::Mesh mesh = stage::import_mesh(folder.write(name, text));
        EXPECT_EQ(mesh.indices.size(), 3U) << name;
        EXPECT_EQ(bounds_of(mesh).high, glm::vec3(1, 2, 0)) << name;
    }
}

TEST(Import, a_ply_that_is_cut_anywhere_is_refused) {
    const TempFolder folder;
    const std::string header =
        " 1.0\r\nelement vertex 3\r\nproperty float x\r\nproperty float y\r\nproperty float z\r\nelement face 1\r\n"
        "property list uchar int vertex_indices\r\nend_header\n";
    const std::array<float, 9> positions = {0, 0, 0, 1, 0, 0, 0, 2, 0};
    const std::string bytes = std::string(reinterpret_cast<const char*>(positions.data()), sizeof positions) +
                              std::string("\3\0\0\0\0\1\0\0\0\2\0\0\0", 13);
    for (const std::string& whole : {"ply\nformat ascii" + header + "0 0 0\n1 0 0\n0 2 0\n3 0 1 2\n",
                                     "ply\nformat binary_little_endian" + header + bytes}) {
        EXPECT_EQ(bounds_of(stage::import_mesh(folder.write("a.PLY", whole))).high, glm::vec3(1, 2, 0));
        for (size_t size = 0; size + 1 < whole.size(); ++size) {
            EXPECT_THROW(stage::import_mesh(folder.write("a.ply", whole.substr(0, size))), stage::BadInput) << size;
        }
    }
}

TEST(Import, real_files_have_their_published_sizes) {
    SKIP_WITHOUT_DATA();
    for (const auto& [file, size] : {std::pair("meshes/slime.fbx", glm::vec3(2.537, 1.948, 3.062)),
                                     {"meshes/spot.obj", {0.9202, 1.756, 1.775}},
                                     {"meshes/pudding.glb", {0.2499, 0.1998, 0.2886}},
                                     {"meshes/Suzanne.gltf", {2.674, 1.925, 1.626}},
                                     {"formats/BoxEmbedded.gltf", {1, 1, 1}},
                                     {"formats/NegativeScaleTest.glb", {10.32, 8.907, 1}},
                                     {"formats/SimpleSparseAccessor.gltf", {6, 4, 0}}}) {
        EXPECT_LT(distance(bounds_of(stage::import_mesh(data_folder() / file)).size(), size), 1e-3 * length(size))
            << file;
    }
}

TEST(Import, real_files_have_all_their_triangles) {
    SKIP_WITHOUT_DATA();
    for (const auto& [file, triangles] : {std::pair("formats/NegativeScaleTest.glb", 7724U),
                                          {"formats/BoxInterleaved.glb", 12U},
                                          {"formats/Unicode❤♻Test.glb", 2U},
                                          {"levels/dungeon.obj", 10'133U},
                                          {"levels/kaykit_stairs.glb", 358U},
                                          {"levels/nav_test.obj", 1612U}}) {
        EXPECT_EQ(stage::import_mesh(data_folder() / file).indices.size(), 3 * triangles) << file;
    }
}

} // namespace
