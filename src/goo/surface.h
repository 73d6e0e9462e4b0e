#pragma once

#include "goo/particles.h"

namespace ooze {

/// The mesh of the isosurface where the fill is one half. The grid's nodes would miss a film under two cells thick, so
/// films are sampled twice as finely and given the thickness that matches their particles' volume. A particle of spray
/// becomes a drop, if the goo `has_spray`. Each part is closed, and parts may touch. The bulk gets back what the
/// stencil's blur takes from curved parts, and is drawn in by `lent` m^3, which strings hold.
IndexedMesh surface_of(std::span<const Particle> particles, double cell_size, double lent = 0, bool has_spray = true);

} // namespace ooze
