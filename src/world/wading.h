#pragma once

#include "world/bodies/goo_bodies.h"

namespace ooze {

/// A capsule of the host's. SI units.
struct Wader {
    dvec3 from, to;
    double radius;
    dvec3 velocity;
};

/// See ooze_world_wade().
OozeWading wade(const GooBodies& goos, const Wader& wader, const OozeQueryDef& query);

} // namespace ooze
