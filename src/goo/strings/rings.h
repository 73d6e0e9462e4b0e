// The surface of a string, as tubes through rings. Pictures and meshes are made from the same rings. SI units.
#pragma once

#include <span>

#include "goo/strings/goo_string.h"
#include "goo/surface/surface_mesh.h"

namespace ooze {

/// A cross-section. Each tube starts and ends with a ring of no radius.
struct StringRing {
    dvec3 center;
    float radius;
    vec3 axis;
    float slope; ///< the change of the radius along the axis
    vec3 velocity;
    bool joins_next;
};

/// How a held end widens into what holds it.
struct StringRoot {
    vec3 normal;  ///< out of what holds the end
    double flare; ///< the radius that is added at the end
    double depth; ///< to which the tube goes on inside
};

/// Appends a tube for the string as it was `lead` seconds ago, and one for each bead.
void append_rings(const GooString& string, const std::array<std::optional<StringRoot>, 2>& roots, double lead,
                  Vector<StringRing>& rings);

/// Appends each tube as a closed part.
void append_tubes(std::span<const StringRing> rings, SurfaceMesh& mesh);

} // namespace ooze
