// Dealing particles out again between bodies, and moving them all at once.
#pragma once

#include <array>
#include <span>

#include "core/containers.h"
#include "goo/body.h"
#include "level/level.h"

namespace ooze {

/// A body's particles, with the size of the cells that they are measured in.
struct Cloud {
    Vector<Particle> particles;
    double cell_size;
};

/// Behind the plane, and in front of it. Each keeps its order.
std::array<Cloud, 2> cut(const Cloud& whole, dvec3 point, dvec3 normal);

/// Adds to every particle's place and velocity, in SI units.
void shift(Cloud& cloud, dvec3 distance, dvec3 velocity);

/// Whether any two particles are near enough for the two surfaces to meet, with no wall between.
bool are_touching(const Cloud& a, const Cloud& b, const Level& level, Layers layers);

/// The same volume of goo, in other cells.
Vector<Particle> resampled(const Cloud& cloud, double cell_size, const Level& level, Layers layers);

/// `a`'s particles and then `b`'s, in the cells of the larger cloud. The other is resampled to keep its volume.
Cloud joined(const Cloud& a, const Cloud& b, const Level& level, Layers layers);

/// With this many particles. They are added on its open surface, moving as it does there, or taken from its outside.
Cloud grown(Cloud cloud, size_t count, const Level& level, Layers layers);

} // namespace ooze
