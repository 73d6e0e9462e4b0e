#pragma once

#include "level/probe.h"

namespace ooze::crawl {

/// A body of goo as it was last seen, and the ground about it.
struct SeenGoo {
    /// The plane over the noses of stairs. A mold knows nothing of the level, and would draw goo in between open
    /// treads unless it lay on this.
    struct Ramp {
        vec3 normal; ///< zero where the ground is level, or out of reach
        double sunk; ///< metres by which the goo lies too deep in it
    };

    dvec3 center, velocity;
    double radius; ///< of the ball with its volume

    /// On the ground under it.
    dvec3 foot(vec3 up, const Probe& probe) const;
    Ramp ramp(vec3 up, vec3 forward, double step_height, const Probe& probe) const;
};

} // namespace ooze::crawl
