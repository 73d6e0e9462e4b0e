#pragma once

#include "level/probe.h"

namespace ooze::crawl {

/// A body of goo as last read from the solver, with queries of the ground around it.
struct ObservedGoo {
    /// The plane across the nosings of stairs. A mold ignores the level, and would pull goo in between open treads
    /// unless the mold lay on this plane.
    struct Ramp {
        vec3 normal; ///< zero where the ground is level or out of reach
        double sunk; ///< metres by which the goo lies too deep in the ramp
    };

    dvec3 center, velocity;
    double radius; ///< radius of the sphere with the goo's volume, in metres

    /// The point on the ground under the goo.
    dvec3 foot(vec3 up, const LevelProbe& probe) const;
    Ramp ramp(vec3 up, vec3 forward, double step_height, const LevelProbe& probe) const;
};

} // namespace ooze::crawl
