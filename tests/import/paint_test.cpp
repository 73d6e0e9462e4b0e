// The base colour of imported meshes, as the library would draw it.
#include <fmt/format.h>
#include <webp/encode.h>

#include <glm/gtc/color_space.hpp>

#include "import/import_support.h"
#include "stage/export/formats.h"
#include "stage/import/vertex_colors.h"
#include "stage/scene/scene.h"

namespace {

using namespace test;
using glm::vec2, glm::vec3, glm::vec4, stage::import_mesh, stage::MaterialImport;
using Json = nlohmann::json;

const vec4 kRed(1, 0, 0, 1), kGreen(0, 1, 0, 1), kBlue(0, 0, 1, 1), kWhite(1);
const std::vector<uint8_t> kQuarters = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255};

/// At a point of a triangle, given by its second and third corners' weights. The library's textures repeat and are
/// filtered.
vec4 drawn_color(const stage::Mesh& mesh, vec2 weights, size_t triangle = 0) {
    const auto uv = [&](size_t corner) { return mesh.uvs[mesh.indices.at(3 * triangle + corner)]; };
    auto part = mesh.parts.begin();
    for (size_t end = part->triangles; end <= triangle; end += part->triangles) ++part;
    const stage::MeshMaterial& material = mesh.materials.at(part->material);
    const vec4 color = part->color.value_or(material.color);
    if (material.texture.pixels.empty()) return color;
    const glm::ivec2 size(material.texture.size.width, material.texture.size.height);
    const vec2 place =
        (fract(uv(0) + (uv(1) - uv(0)) * weights.x + (uv(2) - uv(0)) * weights.y) + 1.0f) * vec2(size) - 0.5f;
    const auto texel = [&](int x, int y) {
        const glm::ivec2 at = (glm::ivec2(place) + glm::ivec2(x, y)) % size;
        return convertSRGBToLinear(vec4(glm::make_vec4(&material.texture.pixels[size_t(4) * (at.y * size.x + at.x)])) /
                                   255.0f);
    };
    const vec2 along = fract(place);
    return color * mix(mix(texel(0, 0), texel(1, 0), along.x), mix(texel(0, 1), texel(1, 1), along.x), along.y);
}

/// The triangle's texture coordinates are its x and y, on an image that is red, green over blue, white.
struct TexturedGltf : GltfBuilder {
    explicit TexturedGltf(const std::vector<uint8_t>& pixels = kQuarters) {
        attributes()["TEXCOORD_0"] = add<float>("VEC2", {0, 0, 1, 0, 0, 1});
        primitive()["material"] = 0;
        patch(
            R"({"materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}], "textures": [{"source": 0}]})");
        json["images"][0]["bufferView"] = add_view(stage::encode_png(pixels, {2, 2}, 4));
    }
    Json& material() { return json["materials"][0]; }
    Json& reference() { return material()["pbrMetallicRoughness"]["baseColorTexture"]; }
};

/// The mesh that a soft body gives the library.
stage::Mesh soft_mesh(const std::filesystem::path& mesh, const std::string& keys = "") {
    const TempFolder folder;
    const std::string scene = fmt::format("[[soft]]\nname = 'a'\nmesh = '{}'\n{}", mesh.string(), keys);
    return stage::read_scene(folder.write("a.toml", scene)).softs.at(0).model->mesh;
}

TEST(MeshPaint, an_opaque_material_ignores_its_textures_alpha) {
    EXPECT_FLOAT_EQ(drawn_color(soft_mesh(import_input("opaque.gltf")), {0.3, 0.3}).a, 1);
}

TEST(MeshPaint, alpha_follows_the_mode_the_cutoff_and_transmission) {
    for (
        const auto& [keys, left, right] : std::initializer_list<std::tuple<const char*, float, float>>{
            {"{}", 1, 1},
            {R"({"alphaMode": "BLEND"})", 0.32f, 0.64f},
            {R"({"alphaMode": "MASK"})", 0, 1},
            {R"({"alphaMode": "MASK", "alphaCutoff": 0.3})", 1, 1},
            {R"({"alphaMode": "MASK", "alphaCutoff": 0.7})", 0, 0},
            {R"({"extensions": {"KHR_materials_transmission": {"transmissionFactor": 0.75}}})", 0.25f, 0.25f},
            {R"({"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1, "transmissionTexture": {"index": 0}}}})",
             0, 1}}) {
        TexturedGltf file({255, 0, 0, 102, 0, 255, 0, 204, 0, 0, 0, 0, 0, 0, 0, 0});
        file.material().update(Json::parse(keys));
        file.material()["pbrMetallicRoughness"].update({{"baseColorFactor", {1, 1, 1, 0.8}}, {"metallicFactor", 0}});
        const stage::Mesh mesh = file.load();
        EXPECT_NEAR(drawn_color(mesh, {0.25, 0.25}).a, left, 1e-3) << keys;
        EXPECT_NEAR(drawn_color(mesh, {0.75, 0.25}).a, right, 1e-3) << keys;
    }
}

TEST(MeshPaint, a_texture_takes_its_own_coordinate_set_and_transform) {
    TexturedGltf file;
    file.attributes()["TEXCOORD_1"] = file.add("VEC2", std::vector(6, 0.75f));
    file.reference()["texCoord"] = 1;
    EXPECT_TRUE(is_near(drawn_color(file.load(), {0.25, 0.25}), kWhite));
    // A quarter turn takes +u to -v.
    file.reference()["extensions"]["KHR_texture_transform"] = {
        {"texCoord", 0}, {"offset", {0.25, 0.75}}, {"rotation", 1.5707963}, {"scale", {0.5, 0.5}}};
    const stage::Mesh mesh = file.load();
    EXPECT_TRUE(is_near(drawn_color(mesh, {0, 0}), kBlue));
    EXPECT_TRUE(is_near(drawn_color(mesh, {1, 0}), kRed));
    EXPECT_TRUE(is_near(drawn_color(mesh, {0, 1}), kWhite));
    EXPECT_TRUE(is_near(mesh.uvs.at(1), {0.25, 0.25}));
}

TEST(MeshPaint, a_sampler_clamps_mirrors_and_stays_crisp) {
    for (const auto& [sampler, u, expected] : std::initializer_list<std::tuple<const char*, float, vec4>>{
             {"{}", 1.25f, kRed},
             {R"({"wrapS": 33071})", 0, kRed},
             {R"({"wrapS": 33071})", 2.25f, kGreen},
             {R"({"wrapS": 33071})", -1.25f, kRed},
             {R"({"wrapS": 33648})", 1.25f, kGreen},
             {R"({"wrapS": 33648})", 2.25f, kRed},
             {R"({"wrapS": 33648})", -0.25f, kRed},
             {R"({"magFilter": 9729})", 0.5f, (kRed + kGreen) / 2.0f},
             {R"({"magFilter": 9728})", 0.48f, kRed},
             {R"({"magFilter": 9728})", 0.52f, kGreen}}) {
        TexturedGltf file;
        file.attributes()["TEXCOORD_0"] = file.add<float>("VEC2", {-2, 0.25, 3, 0.25, 0, 0});
        file.json["textures"][0]["sampler"] = 0;
        file.json["samplers"][0] = Json::parse(sampler);
        EXPECT_TRUE(is_near(drawn_color(file.load(), {(u + 2) / 5, 0}), expected)) << sampler << u;
    }
}

TEST(MeshPaint, specular_glossiness_and_variants_give_the_colour_that_viewers_show) {
    TexturedGltf file;
    file.patch(
        R"({"materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "extensions": {"KHR_materials_unlit": {},
        "KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0.5, 1, 1, 1], "diffuseTexture": {"index": 0}}}}, {}],
        "extensionsRequired": ["KHR_materials_pbrSpecularGlossiness", "KHR_materials_unlit", "KHR_materials_variants"]})");
    file.primitive()["extensions"]["KHR_materials_variants"] =
        Json::parse(R"({"mappings": [{"material": 1, "variants": [0]}]})");
    EXPECT_TRUE(is_near(drawn_color(file.load(), {0.25, 0.25}), {0.5, 0, 0, 1}));
}

TEST(MeshPaint, a_texture_may_be_webp_or_a_16_bit_png_and_basis_falls_back) {
    uint8_t* bytes = nullptr;
    const size_t size = WebPEncodeLosslessRGBA(kQuarters.data(), 2, 2, 8, &bytes);
    const std::string webp(bytes, bytes + size);
    WebPFree(bytes);
    std::vector<uint16_t> deep(kQuarters.begin(), kQuarters.end());
    for (uint16_t& value : deep) value *= 257;
    for (const auto& [texture, image] : std::initializer_list<std::pair<const char*, std::string>>{
             {R"({"extensions": {"EXT_texture_webp": {"source": 1}}})", webp},
             {R"({"source": 1})", stage::encode_png(deep, {2, 2}, 4)},
             {R"({"source": 0, "extensions": {"KHR_texture_basisu": {"source": 1}}})", "KTX"}}) {
        TexturedGltf file;
        file.json["images"][1]["bufferView"] = file.add_view(image);
        file.json["textures"][0] = Json::parse(texture);
        EXPECT_TRUE(is_near(drawn_color(file.load(), {0.25, 0.75}), kBlue)) << texture;
        file.json["textures"][0] = Json::parse(R"({"extensions": {"KHR_texture_basisu": {"source": 1}}})");
        EXPECT_THAT(file.load().materials.at(0).warning, testing::HasSubstr("KHR_texture_basisu"));
    }
}

TEST(MeshPaint, vertex_colours_are_interpolated_and_multiply_the_material) {
    TexturedGltf file;
    const stage::Mesh plain = file.load();
    file.attributes()["COLOR_0"] = file.add<uint8_t>("VEC4", {255, 0, 0, 9, 0, 255, 0, 9, 0, 0, 255, 9}, true);
    file.material()["pbrMetallicRoughness"]["baseColorFactor"] = {1, 0.5, 1, 1};
    file.load();
    const stage::Mesh textured = soft_mesh(file.folder / "a.gltf");
    file.primitive().erase("material");
    file.load();
    const stage::Mesh bare = soft_mesh(file.folder / "a.gltf");
    EXPECT_EQ(triangle_corners(bare), triangle_corners(plain));
    for (const vec2 at : {vec2(0, 0), {1, 0}, {0, 1}, {0.5, 0.5}, {0.3, 0.2}}) {
        const vec4 color(1 - at.x - at.y, at.x, at.y, 1);
        EXPECT_TRUE(is_near(drawn_color(bare, at), color, 0.02f));
        EXPECT_TRUE(is_near(drawn_color(textured, at), color * vec4(1, 0.5, 1, 1) * drawn_color(plain, at), 0.02f));
    }
    EXPECT_EQ(drawn_color(soft_mesh(file.folder / "a.gltf", "look = 'honey'"), {0.3, 0.3}), vec4(1, 1, 1, 0));
}

TEST(MeshPaint, a_dense_mesh_keeps_its_vertex_colours_without_a_texture) {
    stage::Mesh mesh = stage::sphere_mesh(1, 200);
    mesh.parts = {{mesh.indices.size() / 3, 0}};
    mesh.materials.resize(1);
    mesh.uvs.resize(mesh.positions.size());
    for (const vec3& position : mesh.positions) mesh.colors.emplace_back(position * position, 1);
    stage::bake_vertex_colors(mesh);
    EXPECT_EQ(mesh.materials.size(), 1U);
    for (size_t triangle = 0; 3 * triangle < mesh.indices.size(); triangle += 9973) {
        const vec3 position = mesh.positions[mesh.indices[3 * triangle]];
        EXPECT_TRUE(is_near(drawn_color(mesh, {0, 0}, triangle), vec4(position * position, 1), 0.03f));
    }
}

TEST(MeshPaint, obj_ply_and_fbx_vertex_colours_are_srgb) {
    const TempFolder folder;
    const std::string ply =
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n";
    const std::string colors = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
    const std::string faces = "element face 1\nproperty list uchar int vertex_indices\n";
    std::string fbx = read_file(import_input("pillar.fbx"));
    fbx.insert(fbx.find("PolygonVertexIndex"), R"(LayerElementColor: 0 {
        MappingInformationType: "ByVertice"
        ReferenceInformationType: "Direct"
        Colors: *32 {
            a: 1,0.5,0,1, 0,0,1,1, 0,0,1,1, 0,0,1,1, 0,0,1,1, 0,0,1,1, 0,0,1,1, 0,0,1,1
        }
    }
    Layer: 0 {
        LayerElement: {
            Type: "LayerElementColor"
            TypedIndex: 0
        }
    }
    )");
    for (const auto& [name, text] : std::initializer_list<std::pair<const char*, std::string>>{
             {"a.obj", "v 0 0 0 1 .5 0\nv 1 0 0 0 0 1\nv 0 1 0 0 0 1\nf 1 2 3\n"},
             {"bytes.obj", "v 0 0 0 255 128 0\nv 1 0 0 0 0 255\nv 0 1 0 0 0 255\nf 1 2 3\n"},
             {"a.ply", ply + colors + faces + "end_header\n0 0 0 255 128 0\n1 0 0 0 0 255\n0 1 0 0 0 255\n3 0 1 2\n"},
             {"faces.ply", ply + faces + colors + "end_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2 255 128 0\n"},
             {"a.fbx", fbx}}) {
        EXPECT_TRUE(is_near(drawn_color(soft_mesh(folder.write(name, text)), {0, 0}), {1, 0.215, 0, 1}, 0.01f)) << name;
    }
}

TEST(MeshPaint, only_a_mesh_with_no_material_or_with_a_look_is_goo) {
    const vec4 goo(1, 1, 1, 0);
    GltfBuilder file;
    file.load();
    EXPECT_EQ(drawn_color(soft_mesh(file.folder / "a.gltf"), {0, 0}), goo);
    file.primitive()["material"] = 0;
    file.patch(R"({"materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 1]}}]})");
    file.load();
    EXPECT_EQ(drawn_color(soft_mesh(file.folder / "a.gltf"), {0, 0}), kWhite);
    EXPECT_EQ(drawn_color(soft_mesh(file.folder / "a.gltf", "look = 'teal'"), {0, 0}), goo);
}

TEST(MeshPaint, an_objs_material_gives_its_white_its_opacity_and_its_maps) {
    const TempFolder folder;
    folder.write("quarters.png", stage::encode_png(kQuarters, {2, 2}, 4));
    folder.write("a.obj",
                 "mtllib my paint.mtl\nusemtl Material #.5\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 1.25 .75\nf 1/1 2/1 3/1\n");
    for (const auto& [keys, expected] : std::initializer_list<std::pair<const char*, vec4>>{
             {"Kd 1 1 1", kWhite},
             {"Kd 0 0 1\nd 0.25", {0, 0, 1, 0.25}},
             {"Kd 0 0 1\nTr 1", kBlue},
             {"map_Kd quarters.png", kRed},
             {"map_Kd -clamp on quarters.png\nmap_d quarters.png", {0, 1, 0, 0}}}) {
        folder.write("my paint.mtl", fmt::format("newmtl Material #.5\n{}\n", keys));
        EXPECT_TRUE(is_near(drawn_color(soft_mesh(folder / "a.obj"), {0, 0}), expected)) << keys;
    }
}

} // namespace
