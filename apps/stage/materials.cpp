#include "stage/materials.h"

#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>

#include "stage/errors.h"
#include "stage/files.h"

namespace stage {
namespace {

Image read_texture(const aiScene& scene, const std::filesystem::path& folder, std::string name) {
    if (const aiTexture* embedded = scene.GetEmbeddedTexture(name.c_str())) {
        if (embedded->mHeight != 0) throw BadInput("it is embedded as raw pixels");
        return decode_image({reinterpret_cast<const uint8_t*>(embedded->pcData), embedded->mWidth});
    }
    // Files often keep a path from the artist's own machine, and come with the image beside them.
    std::ranges::replace(name, '\\', '/');
    std::error_code ignored;
    const std::filesystem::path named = locate(folder, name),
                                beside = locate(folder, std::filesystem::path(name).filename());
    return read_image(!exists(named, ignored) && exists(beside, ignored) ? beside : named);
}

Material read_material(const aiScene& scene, const aiMaterial& given, const std::filesystem::path& folder) {
    Material material;
    aiColor4D color(1, 1, 1, 1);
    const bool has_base_color = given.Get(AI_MATKEY_BASE_COLOR, color) == AI_SUCCESS;
    if (!has_base_color) given.Get(AI_MATKEY_COLOR_DIFFUSE, color);
    material.color = clamp(vec4(color.r, color.g, color.b, color.a), 0.0f, 1.0f);
    aiString name;
    if (given.GetTexture(aiTextureType_BASE_COLOR, 0, &name) != AI_SUCCESS &&
        given.GetTexture(aiTextureType_DIFFUSE, 0, &name) != AI_SUCCESS) {
        material.is_blank = given.GetName() == aiString(AI_DEFAULT_MATERIAL_NAME) || material.color == vec4(1);
        return material;
    }
    try {
        material.texture = read_texture(scene, folder, name.C_Str());
        // Only glTF multiplies the two. In other formats the texture takes the colour's place.
        if (!has_base_color) material.color = vec4(1);
    } catch (const BadInput& error) {
        material.warning = fmt::format(R"(the texture "{}" is left out: {})", name.C_Str(), error.what());
    }
    return material;
}

} // namespace

std::vector<Material> read_materials(const aiScene& scene, const std::filesystem::path& folder) {
    std::vector<Material> materials;
    for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials))
        materials.push_back(read_material(scene, *material, folder));
    return materials;
}

} // namespace stage
