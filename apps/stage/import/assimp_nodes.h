#pragma once

#include "stage/import/rig.h"

struct aiScene;

namespace stage {

/// Adds a scene's nodes, instances, skins and clips to a rig that has a primitive for each of its meshes. The first
/// node turns an FBX file's axes and unit into Ooze's. Throws BadInput.
void add_assimp_nodes(const aiScene& scene, Rig& rig);

} // namespace stage
