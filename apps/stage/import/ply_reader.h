#pragma once

#include <assimp/Importer.hpp>
#include <filesystem>

namespace stage {

/// As Importer::ReadFile(), with parse_ply() in place of Assimp's parser. Throws BadInput, saying only why.
const aiScene* read_ply(Assimp::Importer& importer, const std::filesystem::path& path, unsigned steps);

} // namespace stage
