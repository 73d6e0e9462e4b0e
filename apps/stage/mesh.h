#pragma once

#include <ooze/ooze.h>

#include <filesystem>
#include <vector>

#include "stage/vectors.h"

namespace stage {

struct Mesh {
    std::vector<vec3> positions;
    std::vector<vec3> normals; ///< zero where the faces are to look flat
    std::vector<uint32_t> indices;

    OozeMesh view() const;
    void scale(vec3 factors);
};

/// glTF, OBJ, FBX, STL or PLY, in metres, with its nodes' transforms applied. Throws BadInput, saying only why.
Mesh import_mesh(const std::filesystem::path& path);

Mesh box_mesh(vec3 size);
Mesh sphere_mesh(float radius);

} // namespace stage
