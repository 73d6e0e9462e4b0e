#pragma once

#include "geometry/mesh.h"

namespace ooze {

/// Checks a caller's distance field, and returns its surface: closed, facing out, and around the lattice's middle.
TriangleSoup soup_of(const OozeField& field);

} // namespace ooze
