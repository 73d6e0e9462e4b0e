#pragma once

#include "stage/import/mesh.h"

namespace stage {

/// The library's models have no vertex colours, so this turns `mesh.colors` into what they do have. A triangle that is
/// small or of one colour gets a part's colour, and any other a tile in a texture, whose material is added last.
/// Triangles keep their order. Each material's colour becomes its mean, for a trail to take.
void bake_vertex_colors(Mesh& mesh);

} // namespace stage
