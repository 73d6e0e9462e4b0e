#pragma once

#include <string>

#include "stage/image.h"

struct aiScene;

namespace stage {

struct Material {
    vec4 color{1};         ///< linear
    Image texture;         ///< may be empty
    bool is_blank = false; ///< the file says nothing of how it looks
    std::string warning;   ///< why it has no texture, though it names one
};

/// In the order of the scene's own. `folder` holds the file that it came from.
std::vector<Material> read_materials(const aiScene& scene, const std::filesystem::path& folder);

} // namespace stage
