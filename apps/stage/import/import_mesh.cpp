#include <algorithm>
#include <set>

#include "stage/files.h"
#include "stage/import/assimp_reader.h"
#include "stage/import/gltf_reader.h"
#include "stage/import/refusals.h"
#include "stage/import/samplers.h"
#include "stage/import/weld.h"

namespace stage {
namespace {

MeshFile read_mesh_file(const std::filesystem::path& path, MaterialImport material_import) {
    require_file(path);
    const std::string extension = extension_of(path);
    if (!std::set<std::string>{".gltf", ".glb", ".obj", ".fbx", ".stl", ".ply"}.contains(extension))
        throw BadInput("its name must end in .gltf, .glb, .obj, .fbx, .stl or .ply");
    if (extension == ".gltf" || extension == ".glb") {
        if (std::optional<MeshFile> file = read_gltf(path, material_import)) return std::move(*file);
    }
    return read_with_assimp(path, material_import);
}

/// Gives a white material to each primitive that has vertex colours but no material.
void give_colors_a_material(MeshFile& file) {
    const size_t white = file.materials.size();
    for (Rig::Primitive& primitive : file.rig.primitives) {
        if (primitive.vertices.colors.empty() || !file.materials[primitive.material].is_blank) continue;
        file.materials.resize(white + 1);
        primitive.material = white;
    }
}

bool can_move(const Rig& rig) {
    const auto has_targets = [](const Rig::Primitive& primitive) { return !primitive.targets.empty(); };
    return !rig.skins.empty() || !rig.clips.empty() || std::ranges::any_of(rig.primitives, has_targets);
}

} // namespace

Mesh import_mesh(const std::filesystem::path& path, MaterialImport material_import) {
    MeshFile file = read_mesh_file(path, material_import);
    if (material_import == MaterialImport::kKeep) give_colors_a_material(file);
    Mesh mesh = file.rig.pose(file.rig.nodes);
    if (mesh.indices.empty()) throw BadInput("it holds no triangles");
    if (material_import == MaterialImport::kKeep) {
        mesh.materials = std::move(file.materials);
        weld_vertices(mesh);
        bake_samplers(mesh);
    }
    if (can_move(file.rig)) mesh.rig = std::make_shared<const Rig>(std::move(file.rig));
    return mesh;
}

} // namespace stage
