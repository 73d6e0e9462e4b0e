// Files as people save them give the clean file's result, or a message that names the cause.
#include <gmock/gmock.h>

#include "stage/files.h"
#include "support/play.h"

namespace {

using namespace test;
using testing::HasSubstr, testing::ThrowsMessage;

/// Of text in which every character is under U+0800.
std::string utf16_of(const std::string& text, bool is_big_endian) {
    std::string bytes;
    const auto add = [&](int unit) {
        bytes += is_big_endian ? std::string{char(unit >> 8), char(unit)} : std::string{char(unit), char(unit >> 8)};
    };
    add(0xfeff);
    for (size_t i = 0; i < text.size(); ++i) {
        const auto first = uint8_t(text[i]);
        add(first < 0x80 ? first : (first & 31) << 6 | (text[++i] & 63));
    }
    return bytes;
}

std::vector<std::string> ways_to_save(const std::string& text) {
    std::string windows;
    for (const char letter : text) windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    return {text, windows, "\xef\xbb\xbf" + windows, utf16_of(windows, false), utf16_of(text, true)};
}

std::vector<glm::vec3> corners_of(const stage::Mesh& mesh) {
    std::vector<glm::vec3> corners;
    corners.reserve(mesh.indices.size());
    for (const uint32_t index : mesh.indices) corners.push_back(mesh.positions[index]);
    return corners;
}

const std::string kObj = "v 0 0 0\nv 0.5 0 0\nv 0 2 0\nv 9 9 9\nf 1 2 3\n";
const std::vector<glm::vec3> kTriangle = {{0, 0, 0}, {0.5, 0, 0}, {0, 2, 0}};

TEST(SavedFiles, a_scene_reads_alike_in_every_encoding_with_any_spelling_of_a_path) {
    const TempFolder folder;
    stage::make_folder(folder / "My Modèles");
    folder.write("My Modèles/Ramp é.obj", kObj);
    for (const char* path :
         {R"("My Modèles/Ramp é.obj")", R"('My Modèles\Ramp é.obj')", R"(".\\my modèles\\RAMP é.OBJ")"}) {
        const std::string text =
            fmt::format("[[collider]]\nmesh = {}\n[[goo]]\nname = 'a'\nmaterial = 'Honey'\nvolume = 1\n", path);
        for (const std::string& bytes : ways_to_save(text)) {
            const stage::Scene scene = stage::read_scene(folder.write("scène 1.toml", bytes));
            EXPECT_EQ(corners_of(scene.colliders.at(0).mesh), kTriangle) << path;
            EXPECT_TRUE(scene.goos.at(0).def.material == OOZE_MATERIAL_HONEY && scene.goos[0].def.volume == 1);
        }
    }
}

TEST(SavedFiles, a_mesh_reads_alike_in_every_encoding_and_spelling) {
    const TempFolder folder;
    for (const auto& [name, text] : std::initializer_list<std::pair<const char*, std::string>>{
             {"clean.obj", kObj},
             {"typed.obj", "  v 0 0 0 # first\n\tv .5 -.0 0\nv 0 2. 0 1\nf -3 \\\n-2 -1 # a face\n"},
             {"cad.stl",
              "SOLID A\nFACET NORMAL 0 0 1\nOUTER LOOP\nVERTEX 0 0 0\nVERTEX 5E-1 0 0\nVERTEX 0 2 "
              "0\nENDLOOP\nENDFACET\nENDSOLID A\n"},
             {"scan.ply",
              "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nelement "
              "face 1\n"
              "property list uchar int vertex_indices\nend_header\n0 0 0\n0.5 0 0\n0 2 0\n3 0 1 2\n"},
             {"edited.gltf",
              R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
                 "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
                 "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36, "uri": "Corners.BIN"}]})"}}) {
        folder.write("corners.bin", {reinterpret_cast<const char*>(kTriangle.data()), 36});
        for (const std::string& bytes : ways_to_save(text))
            EXPECT_EQ(corners_of(stage::import_mesh(folder.write(name, bytes))), kTriangle) << name;
    }
}

TEST(SavedFiles, an_objs_materials_are_found_in_any_case_and_encoding) {
    const TempFolder folder;
    for (const std::string& bytes : ways_to_save("newmtl red\nKd 1 0 0\n")) {
        folder.write("paint.mtl", bytes);
        const stage::Mesh mesh = stage::import_mesh(folder.write("a.obj", "mtllib Paint.MTL\nusemtl red\n" + kObj),
                                                    stage::MaterialImport::kKeep);
        EXPECT_EQ(mesh.materials.at(mesh.parts.at(0).material).color, glm::vec4(1, 0, 0, 1));
    }
}

TEST(SavedFiles, what_is_ambiguous_or_past_a_limit_is_refused_with_its_cause) {
    const TempFolder folder;
    folder.write("twin.obj", kObj);
    folder.write("Twin.obj", kObj);
    folder.write("deep.gltf", std::string(100'000, '['));
    resize_file(folder.write("huge.obj", kObj), size_t(600) << 20);
    std::string keys = "a";
    for (int i = 0; i < 100'000; ++i) keys += i % 2 == 0 ? ".1" : ".'a,'";
    for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, const char*>>{
             {R"(collider = [{mesh = "models\stairs.obj"}])", "in a path, write /"},
             {R"(collider = [{mesh = "models\tree.obj"}])", "so write / instead"},
#ifndef _WIN32 // where names that differ only in case are one file
             {R"(collider = [{mesh = "TWIN.obj"}])", "there is no such file"},
#endif
             {R"(collider = [{mesh = "deep.gltf"}])", "nests more than 256 deep"},
             {R"(collider = [{mesh = "huge.obj"}])", "may have at most 512"},
             {"# caf\xe9 au lait\n", "save the file as UTF-8"},
             {utf16_of("a = 1", false) + "x", "save it as UTF-8"},
             {"\n" + keys + " = 1", "a.toml:2: this line has too many dots"},
             {"a = " + std::string(100'000, '['), "nested value depth"},
             {std::string(33 << 20, '\n'), "may have at most 32"}}) {
        const std::filesystem::path scene = folder.write("a.toml", text);
        EXPECT_THAT([&] { stage::read_scene(scene); }, ThrowsMessage<stage::BadInput>(HasSubstr(cause)));
    }
    std::string numbers = "# " + std::string(200, '.') + "\ngoo = [";
    for (int i = 0; i < 100; ++i) numbers += fmt::format("{{name = 'g{}', position = [0.5, 1.5, {}.5]}},", i, i);
    EXPECT_EQ(stage::read_scene(folder.write("a.toml", numbers + "]")).goos.size(), 100U);
}

TEST(SavedFiles, every_real_mesh_loads_and_a_mirrored_node_faces_outward) {
    SKIP_WITHOUT_DATA();
    int count = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(data_folder())) {
        if (!std::set<std::string>{".obj", ".glb", ".gltf", ".fbx"}.contains(stage::extension_of(entry.path())))
            continue;
        const stage::Mesh mesh = stage::import_mesh(entry.path(), stage::MaterialImport::kKeep);
        for (const stage::MeshMaterial& material : mesh.materials) EXPECT_EQ(material.warning, "") << entry.path();
        ++count;
    }
    EXPECT_GE(count, 20);

    const stage::Mesh mesh = stage::import_mesh(data_folder() / "formats/NegativeScaleTest.glb");
    const std::vector<glm::vec3> corners = corners_of(mesh);
    std::vector<double> volumes;
    for (size_t next = 0; const stage::Mesh::Part& part : mesh.parts) {
        double volume = 0;
        for (size_t i = 0; i < part.triangles; ++i, next += 3)
            volume += dot(corners[next], cross(corners[next + 1], corners[next + 2])) / 6;
        if (part.triangles > 1000) volumes.push_back(volume);
    }
    EXPECT_THAT(volumes, testing::AllOf(testing::SizeIs(6), testing::Each(testing::DoubleNear(0.519, 0.005))));
}

} // namespace
