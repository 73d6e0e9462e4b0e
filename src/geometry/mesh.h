#pragma once

#include <ooze/ooze.h>

#include <array>

#include "core/containers.h"
#include "core/math.h"

namespace ooze {

/// Triangles with no shared vertices, as offsets from the centre of their bounds, where floats are most precise.
struct TriangleSoup {
    dvec3 center{0};
    Box<float> bounds;
    Vector<std::array<vec3, 3>> triangles;
};

/// Validates a caller's mesh and drops its triangles of no area. Errors name `setting` as the cause.
TriangleSoup make_soup(const OozeMesh& mesh, const char* setting);

/// A closed capsule along Y about the origin. `rings` is the number of bands in each cap.
TriangleSoup capsule_soup(float radius, float height, int rings);

} // namespace ooze
