#pragma once

#include "goo/particles.h"

namespace ooze {

/// Where the fill is one half. The grid's nodes would miss a film under two cells thick, so those are sampled twice as
/// finely and made as thick as their particles' volume asks, and a particle of spray is a drop. Each part is closed,
/// and they may touch.
Surface surface_of(std::span<const Particle> particles, double cell_size);

} // namespace ooze
