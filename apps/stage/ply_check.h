#pragma once

#include <filesystem>

namespace stage {

/// Throws BadInput unless the file holds all that its header promises. Assimp 5.2 hangs or aborts on one that does not.
void require_whole_ply(const std::filesystem::path& path);

} // namespace stage
