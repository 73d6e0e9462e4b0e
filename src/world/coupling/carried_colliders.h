#pragma once

#include "world/bodies/goo_bodies.h"
#include "world/bodies/host_colliders.h"

namespace ooze {

/// Carries the colliders that goo has swallowed. Each is pulled to an anchor inside the goo, and the goo takes the
/// reaction.
class CarriedColliders {
public:
    CarriedColliders(const Level& level, HostColliders& colliders, GooBodies& goos)
        : level_(level), colliders_(colliders), goos_(goos) {}

    void swallow(int goo, int collider);
    /// Ejects a swallowed collider. `velocity` is relative to the goo's.
    void spit(int goo, int collider, dvec3 velocity);
    /// Call after a goo was moved instantly. Moves the massless colliders that the goo holds.
    void translate_held(int goo, dvec3 by);
    /// Moves every collider that one goo holds to another goo.
    void transfer(OozeGooId from, OozeGooId to);
    /// Call at the end of a World::step() that took at least one step.
    void carry(int steps);

private:
    dvec3 center_of(int collider) const { return level_.collider(collider).position + colliders_.offset_of(collider); }
    /// Whether a collider that was spat out is clear of the goo, or has run out of time to leave.
    bool has_left(int collider, int goo, int steps);
    void drive(int collider, int goo, dvec3 velocity, bool is_instant, int steps);

    const Level& level_;
    HostColliders& colliders_;
    GooBodies& goos_;
};

} // namespace ooze
