// Splits, merges, resamples, grows and moves whole sets of particles.
#pragma once

#include <array>
#include <span>

#include "core/containers.h"
#include "goo/body.h"
#include "level/level.h"

namespace ooze {

/// A body's particles, with the size of the cells that they are measured in.
struct ParticleSet {
    Vector<Particle> particles;
    double cell_size;
};

/// Returns the particles behind the plane, and those in front. Each part keeps its order.
std::array<ParticleSet, 2> cut(const ParticleSet& whole, dvec3 point, dvec3 normal);

/// Adds to every particle's position (m) and velocity (m/s).
void shift(ParticleSet& particle_set, dvec3 distance, dvec3 velocity);

/// Whether any two particles are near enough for the two surfaces to meet, with no wall between.
bool are_touching(const ParticleSet& a, const ParticleSet& b, const Level& level, Layers layers);

/// The same volume of goo, resampled for `cell_size`.
Vector<Particle> resampled(const ParticleSet& particle_set, double cell_size, const Level& level, Layers layers);

/// `a`'s particles and then `b`'s, in the cell size of the set with more volume. The other set is resampled.
ParticleSet joined(const ParticleSet& a, const ParticleSet& b, const Level& level, Layers layers);

/// Resizes the set to `count` particles. New ones are added on the free surface and move with it; the outermost are
/// removed first.
ParticleSet grown(ParticleSet particle_set, size_t count, const Level& level, Layers layers);

} // namespace ooze
