#include "stage/scene/models.h"

#include <fmt/format.h>

#include <algorithm>

#include "stage/files.h"
#include "stage/import/vertex_colors.h"

namespace stage {
namespace {

size_t main_material_of(const Mesh& mesh) {
    std::vector<double> areas(mesh.materials.size());
    const uint32_t* corners = mesh.indices.data();
    for (const Mesh::Part& part : mesh.parts) {
        for (size_t i = 0; i < part.triangles; ++i, corners += 3) {
            const vec3 first = mesh.positions[corners[0]];
            areas[part.material] +=
                length(cross(mesh.positions[corners[1]] - first, mesh.positions[corners[2]] - first));
        }
    }
    return size_t(std::ranges::max_element(areas) - areas.begin());
}

/// Makes a material transparent, so that the library draws the material's triangles as goo.
void replace_with_goo(Mesh& mesh, size_t material, bool smooths) {
    mesh.materials[material].color = {1, 1, 1, 0};
    const uint32_t* corners = mesh.indices.data();
    for (const Mesh::Part& part : mesh.parts) {
        for (size_t i = 0; i < 3 * part.triangles; ++i, ++corners) {
            if (part.material != material) continue;
            if (smooths) mesh.normals[*corners] = vec3(0);
            if (!mesh.colors.empty()) mesh.colors[*corners] = vec4(1);
        }
    }
}

} // namespace

Image read_texture(const TableReader& table, const std::string& key, const std::filesystem::path& folder) {
    const std::optional<std::string> file = table.text(key);
    if (!file) return {};
    try {
        return read_image(locate(folder, *file));
    } catch (const BadInput& error) {
        table.source().refuse(
            key, fmt::format(R"(cannot read the texture "{}": {})", (folder / *file).string(), error.what()));
    }
}

std::shared_ptr<const SceneModel> ModelFiles::read(const TableReader& table, const MeshOptions& options,
                                                   const std::string& key) {
    const std::filesystem::path path = locate(folder_, table.text(key).value_or(""));
    const auto text_of = [](const dvec3& v) { return fmt::format("{} {} {}", v.x, v.y, v.z); };
    std::shared_ptr<const SceneModel>& known =
        cache_[fmt::format("{} {} {} {} {}", text_of(options.scale), text_of(options.rotation), options.smooths_goo,
                           table.has("look"), path.string())];
    if (known) return known;
    Mesh mesh;
    try {
        mesh = import_mesh(path, MaterialImport::kKeep);
    } catch (const BadInput& error) {
        table.source().refuse(key, fmt::format(R"(cannot read the mesh "{}": {})", path.string(), error.what()));
    }
    mesh.scale(options.scale);
    mesh.turn(options.rotation);
    for (const MeshMaterial& material : mesh.materials) {
        if (!material.warning.empty()) warnings.push_back(table.source().describe(key, "warning: " + material.warning));
    }
    const size_t main = main_material_of(mesh);
    if (table.has("look") || mesh.materials[main].is_blank) replace_with_goo(mesh, main, options.smooths_goo);
    bake_vertex_colors(mesh);
    return known = std::make_shared<SceneModel>(SceneModel{std::move(mesh), main});
}

AssetCache::~AssetCache() {
    for (const auto& [model, number] : model_ids_) ooze_world_release_model(world_, number);
    for (const auto& [key, number] : textures_) {
        if (number != 0) ooze_world_release_texture(world_, number);
    }
}

int32_t AssetCache::add_texture(const Image& image, const TableSource& source) {
    if (image.pixels.empty()) return 0;
    const std::string_view bytes(reinterpret_cast<const char*>(image.pixels.data()), image.pixels.size());
    int32_t& texture = textures_[{image.size.width, std::hash<std::string_view>()(bytes)}];
    if (texture == 0)
        check(ooze_world_add_texture(world_, image.pixels.data(), image.size.width, image.size.height, &texture),
              source);
    return texture;
}

int32_t AssetCache::add_model(const std::shared_ptr<const SceneModel>& model, const TableSource& source) {
    if (model_ids_.contains(model)) return model_ids_[model];
    const Mesh& mesh = model->mesh;
    std::vector<int32_t> textures;
    textures.reserve(mesh.materials.size());
    for (const MeshMaterial& material : mesh.materials) textures.push_back(add_texture(material.texture, source));
    std::vector<OozeModelPart> parts;
    for (const Mesh::Part& part : mesh.parts) {
        const vec4 color = part.color.value_or(mesh.materials[part.material].color);
        parts.push_back({part.triangles, {color.r, color.g, color.b, color.a}, textures[part.material]});
    }
    const OozeModelDef def = {sizeof def, mesh.view(), &mesh.normals[0].x, &mesh.uvs[0].x, parts.data(), parts.size()};
    int32_t number = 0;
    check(ooze_world_add_model(world_, &def, &number), source, "mesh");
    return model_ids_[model] = number;
}

} // namespace stage
