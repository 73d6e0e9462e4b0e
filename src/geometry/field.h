#pragma once

#include "geometry/mesh.h"

namespace ooze {

/// Validates a caller's distance field, and returns its surface: closed, facing out, and centred on the lattice.
TriangleSoup soup_of(const OozeField& field);

} // namespace ooze
