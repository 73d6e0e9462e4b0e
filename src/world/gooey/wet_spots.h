// Points of colliders that goo touches, at which stains and strings start.
#pragma once

#include "core/random.h"
#include "level/probe.h"
#include "world/bodies/goo_bodies.h"
#include "world/bodies/host_colliders.h"

namespace ooze {

/// A point and a unit normal in a collider's frame, or in the world's for the floor and the bounds.
struct ColliderPoint {
    OozeColliderId collider{};
    dvec3 point{0};
    vec3 normal{0, 1, 0};

    void serialize(auto& archive) {
        archive("collider", collider);
        archive("point", point);
        archive("normal", normal);
    }
};

class WetSpots {
public:
    WetSpots(const Probes& probes, const HostColliders& colliders, const GooBodies& goos)
        : probes_(probes), colliders_(colliders), goos_(goos) {}

    /// Null if the collider has been destroyed. The floor and the bounds share one that never moves.
    const Collider* find(OozeColliderId id) const;
    /// Both convert a point of a collider that exists.
    ColliderPoint in_world(const ColliderPoint& local) const;
    ColliderPoint in_collider(const ColliderPoint& global) const;

    /// Whether the goo covered a point, in the world's frame, when the host last saw the goo.
    bool is_wet(int goo, const ColliderPoint& global) const;
    /// Where that point then was.
    dvec3 as_last_seen(int goo, const ColliderPoint& global) const;
    bool is_near_level(int goo, dvec3 point, double within) const {
        return probes_[goos_[goo].def.mask].touches(point, within);
    }
    /// Tries one random point of a load's patch. The result is in the world's frame.
    std::optional<ColliderPoint> pick(int goo, const ContactLoad& load, Random& random) const;

private:
    const Probes& probes_;
    const HostColliders& colliders_;
    const GooBodies& goos_;
};

/// A random point of the unit ball.
vec3 point_in_ball(Random& random);

} // namespace ooze
