// Soft bodies in a scene file.
#pragma once

#include "stage/scene/models.h"

namespace stage {

struct SceneSoft {
    std::shared_ptr<const TableSource> source; ///< shared by all copies of one table
    std::string name;
    OozeSoftDef def;
    std::shared_ptr<const SceneModel> model; ///< null for a box or a sphere
    std::vector<dvec3> pins;
    double pin_radius = 0;
};

/// Reads one soft body, or its `copies`, which are named NAME-1 and so on. Throws BadInput.
std::vector<SceneSoft> read_softs(const TableReader& table, const std::string& name, ModelFiles& models, int seed);

} // namespace stage
