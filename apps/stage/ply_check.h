#pragma once

#include <string>

namespace stage {

/// Throws BadInput unless the file holds all that its header promises. Assimp 5.2 hangs or aborts on one that does not.
void require_whole_ply(const std::string& bytes);

} // namespace stage
