#pragma once

#include "stage/import/mesh.h"

namespace stage {

/// Joins the vertices that are alike and of one material, and drops those of no triangle. The rest keep their order.
void weld_vertices(Mesh& mesh);

} // namespace stage
