#include "stage/import/assimp_reader.h"

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <glm/gtc/color_space.hpp>

#include "stage/files.h"
#include "stage/import/assimp_files.h"
#include "stage/import/assimp_nodes.h"
#include "stage/import/ply_reader.h"
#include "stage/import/refusals.h"

namespace stage {
namespace {

/// Returns nothing, with a warning in the material, if the texture cannot be read.
std::optional<Image> read_map(const aiScene& scene, const std::filesystem::path& folder, const aiString& name,
                              MeshMaterial& material) try {
    const aiTexture* embedded = scene.GetEmbeddedTexture(name.C_Str());
    if (embedded == nullptr) return read_mesh_texture(folder, name.C_Str());
    if (embedded->mHeight != 0) throw BadInput("it is embedded as raw pixels");
    return decode_texture({reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth});
} catch (const BadInput& error) {
    material.warn_of_texture(name.C_Str(), error.what());
    return std::nullopt;
}

aiTextureType color_map_type(const aiMaterial& given) {
    return given.GetTextureCount(aiTextureType_BASE_COLOR) > 0 ? aiTextureType_BASE_COLOR : aiTextureType_DIFFUSE;
}

Sampler sampler_of(const aiMaterial& given) {
    const auto wrap = [&](const char* key) {
        int mode = aiTextureMapMode_Wrap;
        given.Get(key, color_map_type(given), 0, mode);
        return mode == aiTextureMapMode_Clamp    ? Wrap::kClamp
               : mode == aiTextureMapMode_Mirror ? Wrap::kMirror
                                                 : Wrap::kRepeat;
    };
    return {{wrap(_AI_MATKEY_MAPPINGMODE_U_BASE), wrap(_AI_MATKEY_MAPPINGMODE_V_BASE)}};
}

bool has_clear_texels(const Image& image) {
    for (size_t i = 3; i < image.pixels.size(); i += 4) {
        if (image.pixels[i] < 255) return true;
    }
    return false;
}

MeshMaterial convert_material(const aiScene& scene, const aiMaterial& given, const std::filesystem::path& path) {
    MeshMaterial material;
    aiColor4D color(1, 1, 1, 1);
    const bool has_base_color = given.Get(AI_MATKEY_BASE_COLOR, color) == AI_SUCCESS;
    if (!has_base_color) given.Get(AI_MATKEY_COLOR_DIFFUSE, color);
    material.color = clamp(vec4(color.r, color.g, color.b, color.a), 0.0f, 1.0f);
    material.sampler = sampler_of(given);

    aiString name;
    if (given.GetTexture(color_map_type(given), 0, &name) != AI_SUCCESS) {
        material.is_blank = given.GetName() == aiString(AI_DEFAULT_MATERIAL_NAME);
    } else if (std::optional<Image> image = read_map(scene, path.parent_path(), name, material)) {
        material.texture = std::move(*image);
        // A diffuse texture takes the colour's place. Only a base colour multiplies its texture.
        if (!has_base_color) material.color = vec4(1);
    }

    if (given.GetTexture(aiTextureType_OPACITY, 0, &name) != AI_SUCCESS) {
        // FBX has a slot for a texture's alpha, so an image in the colour's slot alone is opaque.
        if (extension_of(path) == ".fbx") material.make_opaque();
    } else if (const std::optional<Image> map = read_map(scene, path.parent_path(), name, material)) {
        material.make_opaque();
        material.multiply_alpha(*map, has_clear_texels(*map) ? 3 : 0, 0, 1);
        return material;
    }
    // Exporters disagree on which end of the range is opaque, and write 0 for an opaque material too.
    if (float opacity = 1; given.Get(AI_MATKEY_OPACITY, opacity) == AI_SUCCESS && opacity > 0 && opacity < 1)
        material.color.a *= opacity;
    return material;
}

std::vector<vec2> convert_uvs(const aiMesh& mesh, const aiMaterial& material) {
    int set = 0;
    material.Get(AI_MATKEY_UVWSRC(color_map_type(material), 0), set);
    if (!mesh.HasTextureCoords(set)) set = 0;
    if (!mesh.HasTextureCoords(set)) return {};
    aiUVTransform transform;
    material.Get(AI_MATKEY_UVTRANSFORM(color_map_type(material), 0), transform);
    std::vector<vec2> uvs;
    uvs.reserve(mesh.mNumVertices);
    for (const aiVector3D& uv : std::span(mesh.mTextureCoords[set], mesh.mNumVertices)) {
        uvs.emplace_back(uv.x * transform.mScaling.x + transform.mTranslation.x,
                         1 - (uv.y * transform.mScaling.y + transform.mTranslation.y));
    }
    return uvs;
}

/// Vertex colours in these file formats are sRGB, and their viewers ignore a vertex's alpha.
std::vector<vec4> convert_colors(const aiMesh& mesh) {
    if (!mesh.HasVertexColors(0)) return {};
    const std::span given(mesh.mColors[0], mesh.mNumVertices);
    // Some OBJ files count up to 255.
    const bool is_bytes = std::ranges::any_of(given, [](const aiColor4D& c) {
        return std::max({c.r, c.g, c.b}) >= 16;
    });
    std::vector<vec4> colors;
    colors.reserve(given.size());
    for (const aiColor4D& color : given)
        colors.emplace_back(convertSRGBToLinear(vec3(color.r, color.g, color.b) / (is_bytes ? 255.0f : 1.0f)), 1);
    return colors;
}

/// Empty for null. With a `base`, each value is an offset from the base's value.
std::vector<vec3> convert_vectors(const aiVector3D* given, size_t count, std::span<const vec3> base = {}) {
    std::vector<vec3> vectors(given != nullptr ? count : 0);
    for (size_t i = 0; i < vectors.size(); ++i)
        vectors[i] = make_vec3(&given[i].x) - (i < base.size() ? base[i] : vec3(0));
    return vectors;
}

Rig::Primitive convert_primitive(const aiScene& scene, const aiMesh& mesh, MaterialImport material_import) {
    Rig::Primitive primitive;
    primitive.material = mesh.mMaterialIndex;
    Vertices& vertices = primitive.vertices;
    vertices.positions = convert_vectors(mesh.mVertices, mesh.mNumVertices);
    vertices.normals = convert_vectors(mesh.mNormals, mesh.mNumVertices);
    if (material_import == MaterialImport::kKeep) {
        vertices.uvs = convert_uvs(mesh, *scene.mMaterials[mesh.mMaterialIndex]);
        vertices.colors = convert_colors(mesh);
    }
    primitive.indices.reserve(size_t(3) * mesh.mNumFaces);
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices == 3) primitive.indices.insert(primitive.indices.end(), face.mIndices, face.mIndices + 3);
    }
    for (uint32_t joint = 0; joint < mesh.mNumBones; ++joint) {
        for (const aiVertexWeight& weight : std::span(mesh.mBones[joint]->mWeights, mesh.mBones[joint]->mNumWeights)) {
            if (weight.mWeight > 0) primitive.influences.push_back({weight.mVertexId, joint, weight.mWeight});
        }
    }
    // An FBX channel's in-between shapes come before its full shape, under the same name.
    for (const aiAnimMesh* shape : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
        if (shape->mNumVertices != mesh.mNumVertices) continue;
        if (!primitive.targets.empty() && primitive.targets.back().name == shape->mName.C_Str())
            primitive.targets.pop_back();
        primitive.targets.push_back({shape->mName.C_Str(),
                                     {convert_vectors(shape->mVertices, mesh.mNumVertices, vertices.positions),
                                      convert_vectors(shape->mNormals, mesh.mNumVertices, vertices.normals)}});
    }
    return primitive;
}

const aiScene& load_scene(Assimp::Importer& importer, const std::filesystem::path& path) {
    constexpr unsigned kSteps = aiProcess_ValidateDataStructure | aiProcess_Triangulate;
    const aiScene* scene = nullptr;
    if (extension_of(path) == ".ply") {
        scene = read_ply(importer, path, kSteps);
    } else {
        importer.SetIOHandler(new AssimpFiles(path));
        scene = importer.ReadFile(path.string(), kSteps);
    }
    if (scene != nullptr && scene->mRootNode != nullptr) return *scene;
    std::string cause = importer.GetErrorString();
    std::ranges::replace_if(
        cause, [](unsigned char letter) { return letter < ' '; }, ' ');
    refuse_broken("{}", cause);
}

} // namespace

MeshFile read_with_assimp(const std::filesystem::path& path, MaterialImport material_import) {
    Assimp::Importer importer;
    const aiScene& scene = load_scene(importer, path);
    MeshFile file;
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes))
        file.rig.primitives.push_back(convert_primitive(scene, *mesh, material_import));
    add_assimp_nodes(scene, file.rig);
    if (material_import == MaterialImport::kDrop) return file;
    for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials))
        file.materials.push_back(convert_material(scene, *material, path));
    return file;
}

} // namespace stage
