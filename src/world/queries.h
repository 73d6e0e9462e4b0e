// Ray casts and sphere overlaps against a world's bodies. See ooze.h.
#pragma once

#include <optional>

#include "core/containers.h"
#include "world/world.h"

namespace ooze {

/// `direction` is a unit vector.
OozeHit cast_ray(World& world, dvec3 origin, dvec3 direction, double reach, const OozeQueryDef& query);
Vector<OozeHit> overlap_sphere(World& world, dvec3 center, double radius, const OozeQueryDef& query);
double depth_in(const GooBodies& goos, int goo, dvec3 point);

} // namespace ooze
