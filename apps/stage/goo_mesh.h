#pragma once

#include <ooze/ooze.h>

#include <vector>

#include "stage/vectors.h"

namespace stage {

/// A goo's mesh in this frame, with positions from the goo's centre.
struct GooMesh {
    /// Keeps the arrays' memory.
    void read(OozeWorld* world, OozeGooId goo, OozeMeshDetail detail = OOZE_DETAIL_MEDIUM);

    OozeGooMeshInfo info{};
    std::vector<vec3> positions, normals, velocities, absorptions;
    std::vector<float> thicknesses;
    std::vector<uint32_t> indices;
};

} // namespace stage
