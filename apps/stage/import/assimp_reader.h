#pragma once

#include "stage/import/rig.h"

namespace stage {

/// OBJ, FBX, STL, PLY or glTF 1.0. Throws BadInput, saying only why.
MeshFile read_with_assimp(const std::filesystem::path& path, MaterialImport material_import);

} // namespace stage
