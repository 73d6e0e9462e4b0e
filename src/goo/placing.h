#pragma once

#include <optional>

#include "goo/regroup.h"

namespace ooze {

struct Placement {
    /// The further move to the nearest free space if the body would be well inside a wall, and otherwise the short
    /// move, if any, that takes it off nearby triangles. Empty if the body would be buried with no free space near.
    std::optional<dvec3> way_out;
    /// Whether the centre is inside something that the body surrounds, as a ring's may be inside a pole.
    bool surrounds_collider = false;
};

/// Places a body that is to move by `offset` metres. Particles over `reach` metres from its centre are left out.
Placement place_among_walls(const ParticleSet& particle_set, dvec3 offset, double reach, const Level& level,
                            Layers layers, dvec3 up);

} // namespace ooze
