#pragma once

#include "stage/import/rig.h"

namespace stage {

/// The default scene of a glTF 2.0 file, or nothing for glTF 1.0. Throws BadInput, saying only why.
std::optional<MeshFile> read_gltf(const std::filesystem::path& path, MaterialImport material_import);

} // namespace stage
