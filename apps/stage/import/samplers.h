#pragma once

#include "stage/import/mesh.h"

namespace stage {

/// The library's textures always repeat and are filtered. Changes a mesh's textures and coordinates so that they look
/// as their samplers ask. No vertex may be shared between materials.
void bake_samplers(Mesh& mesh);

} // namespace stage
