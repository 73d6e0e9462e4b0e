// What a world refuses of goo. Each throws an Error that names the setting to change.
#pragma once

#include "goo/body.h"

namespace ooze {

inline constexpr size_t kMinParticles = 27, kMaxParticles = 8'000'000; ///< in a body, and in a world

void check_stiffness(const GooBody& body, int max_substeps);
void check_place(dvec3 position, double cell_size);
/// `held` particles are in the world already.
void check_total(int64_t held, double added);
/// For a new body of this volume, in m^3.
void check_particles(double volume, double cell_size, double particles, int64_t held);
/// For one more than these.
void check_room(size_t bodies);

} // namespace ooze
