// Splits, merges, resamples, grows and moves whole sets of particles.
#pragma once

#include <array>
#include <span>

#include "core/containers.h"
#include "goo/body.h"
#include "goo/goo_level_query.h"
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

size_t resampled_count(const ParticleSet& particle_set, double cell_size);
/// The same volume of goo, resampled for `cell_size`.
Vector<Particle> resampled(const ParticleSet& particle_set, double cell_size, const Level& level, Layers layers);

/// `a`'s particles and then `b`'s, in the cell size of the set with more volume. The other set is resampled.
ParticleSet joined(const ParticleSet& a, const ParticleSet& b, const Level& level, Layers layers);

/// Appends at most one layer of particles on the free surface, each a copy of the particle beside it. Adds none if the
/// goo has no room.
void add_layer(ParticleSet& particle_set, size_t max_count, const Level& level, Layers layers);

/// Removes at most one layer of particles, those with the least goo around them. The rest keep their order.
void remove_layer(ParticleSet& particle_set, size_t max_count);

/// Moves each particle that the level hides from `center` to the near side. Returns whether any moved. GPU twin:
/// pick_particles.comp.
bool move_into_sight(std::span<Particle> particles, double cell_size, dvec3 center, const GooLevelQuery& level_query);

} // namespace ooze
