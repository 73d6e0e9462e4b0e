#pragma once

#include "stage/import/mesh.h"

namespace stage {

/// Merges equal vertices of one material, and drops unused vertices. The remaining vertices keep their order.
void weld_vertices(Mesh& mesh);

} // namespace stage
