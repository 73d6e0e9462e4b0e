#pragma once

#include <functional>

#include "goo/particles.h"
#include "level/probe.h"

namespace ooze {

struct SurfaceOptions {
    const LevelProbe* level = nullptr; ///< the colliders that the goo wets
    double lent = 0;                   ///< m^3 that strings hold, by which the surface is drawn in
    bool has_spray = true;
    /// The fill of other bodies at a position. Where one touches the goo, the meshes overlap. May be empty.
    std::function<float(dvec3)> other_fill{};
};

/// The closed mesh of the surface of surface_rules.glsl, and an octahedron for each drop. Where that surface stands for
/// a thinner film or strand, the mesh has the true thickness. Where it enters a collider, the mesh lies just inside
/// that.
IndexedMesh surface_of(std::span<const Particle> particles, double cell_size, const SurfaceOptions& options = {});

} // namespace ooze
