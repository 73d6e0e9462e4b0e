#pragma once

#include <ooze/ooze.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "stage/import/materials.h"

namespace stage {

struct Rig;

struct Mesh {
    std::vector<vec3> positions;
    std::vector<vec3> normals; ///< zero where the faces are to look flat
    std::vector<uint32_t> indices;

    /// A run of consecutive triangles with one material. Only an imported mesh has parts, and only a mesh imported with
    /// kKeep has materials.
    struct Part {
        size_t triangles, material;
        std::optional<vec4> color{}; ///< replaces the material's colour, once vertex colours are baked
    };
    std::vector<Part> parts;
    std::vector<vec2> uvs;    ///< with v = 0 at a texture's top
    std::vector<vec4> colors; ///< linear, for each vertex; empty if the file has none, and once they are baked
    std::vector<MeshMaterial> materials;

    /// The file's nodes, skins, morph targets and clips, which scale() and turn() leave as they are. Null for a file
    /// with no skin, morph target or clip.
    std::shared_ptr<const Rig> rig;

    OozeMesh view() const;
    bool has_triangles_of(const Mesh& other) const { return positions == other.positions && indices == other.indices; }
    void scale(vec3 factors);
    /// Rotates by degrees about X, then Y, then Z.
    void turn(dvec3 degrees);
};

enum class MaterialImport { kDrop, kKeep };

/// glTF, OBJ, FBX, STL or PLY, in its rest pose, in metres and with +Y up. Throws BadInput, saying only why.
Mesh import_mesh(const std::filesystem::path& path, MaterialImport material_import = MaterialImport::kDrop);

Mesh box_mesh(vec3 size);
Mesh sphere_mesh(float radius, uint32_t rings = 48);
/// Along Y. `height` includes the caps.
Mesh capsule_mesh(float radius, float height);

} // namespace stage
