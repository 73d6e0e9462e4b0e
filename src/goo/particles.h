// Creates a body's particles.
#pragma once

#include <span>

#include "core/containers.h"
#include "geometry/shapes.h"
#include "goo/body.h"

namespace ooze {

/// An unstrained particle at rest, at a position in cells of the simulation grid, from the world's origin.
Particle particle_at(dvec3 grid_position);

/// The parameters of seed_particles(). SI units.
struct Seeding {
    int count;
    double cell_size;
    dvec3 center;
    vec3 velocity;
    uint32_t seed;
    /// Turns the particles' lattice away from the world's axes. Goo that is stretched along an axis then does not part
    /// into layers, which would bead its neck; but flat faces are a little rougher.
    bool is_oblique = false;
};

/// Exactly `count` particles that fill the shape, which is scaled to fit them. Throws if the shape encloses no volume.
Vector<Particle> seed_particles(const ImplicitShape& shape, const Seeding& seeding);

} // namespace ooze
