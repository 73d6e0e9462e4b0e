// Changes to a body's particles between steps. The host works each change out on the particles that it has. On the GPU
// those are late or estimated, so that solver repeats the change on its own particles, and nothing waits.
#pragma once

#include "goo/character/character.h"
#include "goo/regroup.h"

namespace ooze {

/// A body as the host has worked it out.
struct EditedBody {
    GooBody body;
    Vector<Particle> particles;
    BodyState state; ///< only the fields that cannot be measured from the particles are used
};

/// A body whose particles are copied. See Particle::bin.
struct EditSource {
    int body;
    const ParticleSet& before; ///< from GooSolver::recent_particles()
    size_t copies;             ///< how many of the edited body's particles, in turn, come from this body
    double mass_fraction;      ///< the weight of this body's velocity in that of the edited body
};

/// The halves of a split are the particles behind a plane, and those in front. SI units.
struct Split {
    dvec3 normal;
    std::array<EditedBody, 2> halves;
    std::array<dvec3, 2> added_velocities; ///< already in `halves`
};

/// A move of a whole body. SI units.
struct Relocation {
    dvec3 position{0};        ///< the new centre for a teleport, and otherwise the distance moved
    bool is_teleport = false; ///< a teleport also takes the body off the ground
    bool sets_velocity = false;
    dvec3 velocity{0};

    dvec3 shift_from(dvec3 center) const { return is_teleport ? position - center : position; }
    dvec3 change_from(dvec3 old_velocity) const { return sets_velocity ? velocity - old_velocity : dvec3(0); }
};

} // namespace ooze
