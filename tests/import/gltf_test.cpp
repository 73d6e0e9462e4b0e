// The geometry and pose of glTF files, against the specification.
#include <fmt/format.h>

#include "import/import_support.h"

namespace {

using namespace test;
using glm::vec3, stage::import_mesh, stage::MaterialImport;
using Json = nlohmann::json;

TEST(Gltf, a_skin_under_a_scaled_armature_has_its_true_size) {
    EXPECT_TRUE(is_near(mesh_size(import_mesh(import_input("rigged.gltf"))), {0.6, 1.8, 0.4}));
}

TEST(Gltf, quantized_and_compressed_boxes_have_their_true_size) {
    for (const char* name : {"quantized.gltf", "meshopt.glb", "draco.gltf"}) {
        const stage::Mesh mesh = import_mesh(import_input(name), MaterialImport::kKeep);
        EXPECT_TRUE(is_near(mesh_size(mesh), {2, 1, 0.5}, 2e-3f)) << name;
        EXPECT_NEAR(mesh_volume(mesh), 1, 5e-3) << name;
        if (name == std::string("quantized.gltf")) continue;
        for (size_t i = 0; i < mesh.positions.size(); ++i)
            EXPECT_TRUE(is_near(mesh.normals[i], normalize(sign(mesh.positions[i] - 0.25f)), 0.02f)) << name;
    }
}

TEST(Gltf, percent_escapes_in_a_uri_are_decoded) {
    const TempFolder folder;
    folder.write("my slime.bin", read_file(import_input("slime.bin")));
    folder.write("my skin.png", read_file(import_input("skin.png")));
    const stage::Mesh mesh =
        import_mesh(folder.write("a.gltf", read_file(import_input("spaces.gltf"))), MaterialImport::kKeep);
    EXPECT_EQ(mesh_size(mesh), vec3(1));
    EXPECT_EQ(mesh.materials.at(0).warning, "");
    EXPECT_EQ(mesh.materials[0].texture.size.width, 4U);

    rename(folder / "my slime.bin", folder / "my%20slime.bin");
    EXPECT_EQ(mesh_size(import_mesh(folder / "a.gltf")), vec3(1)) << "a name that was never escaped";
}

TEST(Gltf, a_skin_blends_any_number_of_joints_and_ignores_its_own_node) {
    GltfBuilder file;
    file.patch(R"({"scenes": [{"nodes": [0, 1, 2, 3, 4]}], "skins": [{"joints": [1, 2, 3, 4, 5]}], "nodes": [
        {"mesh": 0, "skin": 0, "scale": [-7, 7, 7], "translation": [9, 9, 9]}, {"translation": [1, 0, 0]},
        {"translation": [2, 0, 0]}, {"translation": [3, 0, 0]}, {"translation": [4, 0, 0]}, {"translation": [0, 0, 5]}]})");
    file.attributes()["JOINTS_0"] = file.add<uint8_t>("VEC4", {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3});
    file.attributes()["WEIGHTS_0"] = file.add("VEC4", std::vector<uint8_t>(12, 51), true);
    file.attributes()["JOINTS_1"] = file.add("VEC4", std::vector<uint16_t>(12, 4));
    file.attributes()["WEIGHTS_1"] = file.add("VEC4", std::vector(12, 0.05f));
    const std::vector<vec3> corners = triangle_corners(file.load());
    EXPECT_TRUE(is_near(corners.at(0), {2, 0, 1}));
    EXPECT_TRUE(is_near(corners.at(1), {3, 0, 1}));
}

TEST(Gltf, default_morph_weights_come_from_the_node_or_else_the_mesh) {
    GltfBuilder file;
    const size_t places = file.add_view("\2");
    const size_t values = file.json["accessors"][file.add<float>("VEC3", {0, 4, 0})]["bufferView"];
    file.json["accessors"].push_back(Json::parse(fmt::format(
        R"({{"componentType": 5126, "type": "VEC3", "count": 3, "sparse": {{"count": 1,
            "indices": {{"bufferView": {}, "componentType": 5121}}, "values": {{"bufferView": {}}}}}}})",
        places, values)));
    file.primitive()["targets"][0]["POSITION"] = file.json["accessors"].size() - 1;
    EXPECT_EQ(mesh_size(file.load()), vec3(1, 1, 0));
    file.json["meshes"][0]["weights"] = {0.5};
    EXPECT_EQ(mesh_size(file.load()), vec3(1, 3, 0));
    file.json["nodes"][0]["weights"] = {0.25};
    EXPECT_EQ(mesh_size(file.load()), vec3(1, 2, 0));
}

TEST(Gltf, a_clip_is_posed_as_its_closed_form) {
    GltfBuilder file;
    file.patch(R"({"scenes": [{"nodes": [0, 1]}], "skins": [{"joints": [2]}], "nodes": [{"mesh": 0, "skin": 0},
        {"name": "root", "children": [2]}, {"name": "arm", "translation": [1, 0, 0]}],
        "animations": [{"name": "wave", "channels": [
            {"sampler": 0, "target": {"node": 2, "path": "rotation"}}, {"sampler": 1, "target": {"node": 1, "path": "translation"}},
            {"sampler": 2, "target": {"node": 2, "path": "scale"}}, {"sampler": 3, "target": {"node": 0, "path": "weights"}}]}]})");
    file.attributes()["JOINTS_0"] = file.add("VEC4", std::vector<uint8_t>(12, 0));
    file.attributes()["WEIGHTS_0"] = file.add("VEC4", std::vector(12, 0.25f));
    file.json["skins"][0]["inverseBindMatrices"] =
        file.add<float>("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1});
    file.primitive()["targets"][0]["POSITION"] = file.add<float>("VEC3", {-1, 0, 0, 0, 0, 0, 0, 0, 0});
    file.json["meshes"][0]["extras"]["targetNames"] = {"reach"};
    const auto add_sampler = [&](const char* kind, const std::vector<float>& times, size_t output) {
        file.json["animations"][0]["samplers"].push_back(
            {{"interpolation", kind}, {"input", file.add("SCALAR", times)}, {"output", output}});
    };
    // The arm turns about Z at 1 rad/s. Its last key has the far sign, which must not send it the long way round.
    add_sampler("LINEAR", {0, 2}, file.add<float>("VEC4", {0, 0, 0, 1, 0, 0, -std::sin(1.0f), -std::cos(1.0f)}));
    // z = t^3 + t, whose slope is 1 at t = 0 and 13 at t = 2.
    add_sampler("CUBICSPLINE", {0, 2},
                file.add<float>("VEC3", {0, 0, 99, 0, 0, 0, 0, 0, 1, 0, 0, 13, 0, 0, 10, 0, 0, 99}));
    add_sampler("STEP", {0, 1}, file.add<float>("VEC3", {1, 1, 1, 3, 3, 3}));
    add_sampler("LINEAR", {0, 2}, file.add<uint8_t>("SCALAR", {0, 255}, true));

    const stage::Mesh mesh = file.load(MaterialImport::kDrop);
    ASSERT_NE(mesh.rig, nullptr);
    const stage::Rig& rig = *mesh.rig;
    EXPECT_EQ(rig.pose(rig.nodes).positions, mesh.positions);
    EXPECT_EQ(rig.nodes.at(rig.skins.at(0).at(0).node).name, "arm");
    EXPECT_EQ(rig.primitives.at(0).targets.at(0).name, "reach");
    EXPECT_EQ(rig.clips.at(0).name, "wave");
    EXPECT_EQ(rig.clips[0].duration, 2);
    for (const double time : {-1.0, 0.0, 0.4, 1.0, 1.7, 2.0, 5.0}) {
        const double t = std::clamp(time, 0.0, 2.0);
        const double reach = (t < 1 ? 1 : 3) * (1 + t / 2);
        const vec3 expected(1 - reach * std::cos(t), -reach * std::sin(t), t * t * t + t);
        EXPECT_TRUE(is_near(rig.pose(rig.sample(rig.clips[0], time)).positions[0], expected)) << time;
    }
}

TEST(Gltf, normalized_integers_are_fractions) {
    GltfBuilder file;
    file.attributes()["POSITION"] = file.add<int16_t>("VEC3", {-32768, 0, 0, 32767, 0, 0, 0, 16384, 0}, true);
    EXPECT_TRUE(is_near(mesh_size(file.load()), {2, 0.5, 0}));
}

TEST(Gltf, strips_and_fans_keep_their_winding_under_a_mirror) {
    for (const auto& [mode, order] : {std::pair(5, std::vector<uint8_t>{0, 1, 3, 2}), {6, {0, 1, 2, 3}}}) {
        for (const int mirror : {1, -1}) {
            GltfBuilder file;
            file.attributes()["POSITION"] = file.add<float>("VEC3", {0, 0, 3, 1, 0, 3, 1, 1, 3, 0, 1, 3});
            file.primitive()["indices"] = file.add("SCALAR", order);
            file.primitive()["mode"] = mode;
            file.json["nodes"][0]["scale"] = {mirror, 1, 1};
            EXPECT_FLOAT_EQ(mesh_volume(file.load()), 1) << mode << " " << mirror;
        }
    }
}

TEST(Gltf, only_what_a_viewer_draws_is_loaded) {
    const char* nodes = R"("nodes": [{"mesh": 0}, {"mesh": 0, "translation": [0, 0, 1]})";
    for (
        const auto& [more, triangles, first_z] : std::initializer_list<std::tuple<const char*, size_t, float>>{
            {R"(], "scenes": [{"nodes": [0]}, {"nodes": [1]}], "scene": 1)", 1, 1},
            {R"(], "scenes": [{"nodes": [0]}, {"nodes": [1]}])", 1, 0},
            {R"(], "scenes": null)", 2, 0},
            {R"(, {"children": [0], "extensions": {"KHR_node_visibility": {"visible": false}}}], "scenes": [{"nodes": [2, 1]}],
                  "extensionsRequired": ["KHR_node_visibility"])",
             1, 1},
            {R"(, {"extensions": {"MSFT_lod": {"ids": [0]}}}], "scenes": null)", 1, 1}}) {
        GltfBuilder file;
        file.patch(fmt::format("{{{}{}}}", nodes, more));
        const std::vector<vec3> corners = triangle_corners(file.load());
        EXPECT_EQ(corners.size(), 3 * triangles) << more;
        EXPECT_EQ(corners.at(0).z, first_z) << more;
    }
    GltfBuilder library;
    library.patch(R"({"scenes": null, "nodes": null})");
    EXPECT_EQ(library.load().indices.size(), 3U);
}

TEST(Gltf, instances_are_placed_within_their_node) {
    GltfBuilder file;
    file.json["nodes"][0]["scale"] = {2, 2, 2};
    file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
        {"TRANSLATION", file.add<float>("VEC3", {0, 0, 0, 0, 0, 5})},
        {"ROTATION", file.add<int8_t>("VEC4", {0, 0, 0, 127, 0, 0, 90, 90}, true)},
        {"SCALE", file.add<float>("VEC3", {1, 1, 1, 3, 1, 1})}};
    const std::vector<vec3> corners = triangle_corners(file.load());
    ASSERT_EQ(corners.size(), 6U);
    EXPECT_TRUE(is_near(corners[4], {0, 6, 10}));
}

TEST(Gltf, a_newer_meshopt_stream_uses_its_fallback_or_is_refused_by_name) {
    GltfBuilder file;
    Json compression = file.json["bufferViews"][file.add_view("\xa1...")];
    compression.update({{"mode", "ATTRIBUTES"}, {"count", 3}, {"byteStride", 12}});
    file.json["bufferViews"][0]["extensions"]["KHR_meshopt_compression"] = compression;
    EXPECT_EQ(mesh_size(file.load()), vec3(1, 1, 0));
    file.json["buffers"][1] = {{"byteLength", 36}};
    file.json["bufferViews"][0]["buffer"] = 1;
    EXPECT_THAT([&] { file.load(); }, is_refused_for("KHR_meshopt_compression"));
}

TEST(Gltf, what_cannot_be_honoured_is_refused_with_its_cause) {
    for (const auto& [pointer, value, cause] : std::initializer_list<std::array<const char*, 3>>{
             {"/extensionsRequired", R"(["KHR_lights_punctual", "ACME_warp"])", "requires the extension ACME_warp"},
             {"/extensionsRequired", R"(["KHR_texture_basisu"])", "requires the extension KHR_texture_basisu"},
             {"/asset/version", R"("3.0")", "it is glTF 3.0"},
             {"/scene", "4", "scenes[4]"},
             {"/nodes/0/children", "[0]", "nodes[0] is its own ancestor"},
             {"/nodes/0/scale", R"("big")", "in its JSON"},
             {"/accessors/0/count", "4000000000", "do not fit in bufferViews[0]"},
             {"/accessors/0/count", "-3", R"("count" is -3)"},
             {"/accessors/0/type", R"("SCALAR")", "accessors[0] has 1 components"},
             {"/bufferViews/0/byteOffset", "400", "bufferViews[0] needs 436 bytes"},
             {"/meshes/0/primitives/0/indices", "1", "has the index 3, but there are 3"},
             {"/meshes/0/primitives/0/mode", "1", "it holds no triangles"}}) {
        GltfBuilder file;
        file.add<uint8_t>("SCALAR", {0, 1, 3});
        file.json[Json::json_pointer(pointer)] = Json::parse(value);
        EXPECT_THAT([&] { file.load(); }, is_refused_for(cause));
    }
}

TEST(Gltf, a_file_that_is_cut_short_is_refused) {
    const TempFolder folder;
    for (const char* name : {"meshopt.glb", "draco.gltf"}) {
        const std::string whole = read_file(import_input(name));
        for (size_t size = 0; size < whole.size(); size += 7)
            EXPECT_THROW(import_mesh(folder.write(name, whole.substr(0, size))), stage::BadInput) << name << size;
    }
}

TEST(Gltf, version_1_and_names_in_a_code_page_load) {
    const TempFolder folder;
    std::string latin = read_file(import_input("rigged.gltf"));
    latin.replace(latin.find("Hips"), 4,
                  "H\xfc"
                  "fte");
    EXPECT_TRUE(is_near(mesh_size(import_mesh(folder.write("a.gltf", latin))), {0.6, 1.8, 0.4}));
    const char* first_version = R"({"asset": {"version": "1.0"}, "scene": "s", "scenes": {"s": {"nodes": ["n"]}},
        "nodes": {"n": {"meshes": ["m"]}}, "meshes": {"m": {"primitives": [{"attributes": {"POSITION": "a"}}]}},
        "accessors": {"a": {"bufferView": "v", "componentType": 5126, "count": 3, "type": "VEC3"}},
        "bufferViews": {"v": {"buffer": "b", "byteLength": 36}}, "buffers": {"b": {"byteLength": 36, "uri": "a.bin"}}})";
    folder.write("a.bin", GltfBuilder().buffer);
    EXPECT_EQ(mesh_size(import_mesh(folder.write("a.gltf", first_version))), vec3(1, 1, 0));
}

} // namespace
