#pragma once

#include <map>

#include "stage/render/stage_types.h"
#include "stage/scene/scene.h"

namespace stage {

/// The vertices, materials and textures of a level, as surfaces.comp reads them.
class LevelGeometry {
public:
    /// A collider's mesh file keeps its own materials, unless the collider has a colour or a texture of its own.
    void add(const SceneCollider& collider, bool is_low_detail);
    void add(const Mesh& mesh, vec3 color, float checker);

    std::vector<StageVertex> vertices;
    std::vector<StageMaterial> materials;
    std::vector<uint32_t> texels = {0};

private:
    /// `image` may be empty. It must outlive this object.
    void add_material(vec3 color, float checker, const Image& image);
    /// Triangles from `first` up to `end` get the last material. A `box_size` above 0 projects its texture along the
    /// axis that each triangle faces, with one repeat in that many metres.
    void add_triangles(const Mesh& mesh, size_t first, size_t end, float box_size = 0);

    std::map<const Image*, StageMaterial> textures_;
};

} // namespace stage
