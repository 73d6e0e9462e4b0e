#pragma once

#include <optional>

#include "goo/regroup.h"

namespace ooze {

/// If a body would be well inside a wall after moving by `offset` metres, returns the further move to the nearest free
/// space, and otherwise the short move, if any, that takes all of it off nearby triangles. Empty if the body would be
/// buried with no free space near.
std::optional<dvec3> way_out_of_walls(const ParticleSet& particle_set, dvec3 offset, const Level& level, Layers layers,
                                      dvec3 up);

} // namespace ooze
