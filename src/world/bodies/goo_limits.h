// Checks of a world's limits on goo. Each throws an Error that names the setting to change.
#pragma once

#include "goo/body.h"

namespace ooze {

/// The minimum for a body, and the maximum for a world.
inline constexpr size_t kMinParticles = 27, kMaxParticles = 8'000'000;

void check_stiffness(const GooBody& body, int max_substeps);
void check_position(dvec3 position, double cell_size);
/// Checks that a world with `held` particles has room for `added` more.
void check_total_particles(int64_t held, double added);
/// Checks the particle count of a new body. `volume` is in m^3.
void check_particles(double volume, double cell_size, double particles, int64_t held);
/// Checks that a world with `bodies` bodies has room for one more.
void check_body_count(size_t bodies);

} // namespace ooze
