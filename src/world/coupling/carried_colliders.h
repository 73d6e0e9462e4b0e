#pragma once

#include "world/bodies/colliders.h"
#include "world/bodies/goos.h"

namespace ooze {

/// Carries the colliders that goo has swallowed. Each is drawn to a seat within it, and the goo bears the reaction.
class CarriedColliders {
public:
    CarriedColliders(const Level& level, Colliders& colliders, Goos& goos)
        : level_(level), colliders_(colliders), goos_(goos) {}

    void swallow(int goo, int collider);
    /// `velocity` is relative to the goo's.
    void spit(int goo, int collider, dvec3 velocity);
    /// What one goo held is now another's.
    /// After a goo has been moved at once: moves what it holds that has no mass.
    void translate_held(int goo, dvec3 by);
    void hand_over(OozeGooId from, OozeGooId to);
    /// After a call that took some steps.
    void carry(int steps);

private:
    dvec3 center_of(int collider) const { return level_.collider(collider).position + colliders_.offset_of(collider); }
    /// Of one that was spat out.
    bool has_left(int collider, int goo, int steps);
    void drive(int collider, int goo, dvec3 velocity, bool is_at_once, int steps);

    const Level& level_;
    Colliders& colliders_;
    Goos& goos_;
};

} // namespace ooze
