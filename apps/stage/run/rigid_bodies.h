#pragma once

#include <memory>
#include <span>

#include "stage/scene/scene.h"

namespace stage {

/// Of a collider's own origin. The spin is in radians a second.
struct RigidState {
    dvec3 position;
    dquat orientation;
    dvec3 velocity, spin;      ///< the first is that of its centre of mass
    dvec3 force{0}, torque{0}; ///< during the next step
};

/// A scene's colliders in Bullet. Nothing but their states lasts from step to step, so a snapshot needs no more.
class RigidBodies {
public:
    explicit RigidBodies(const Scene& scene);
    ~RigidBodies();

    /// Moves those that have a mass by one step. There is a state for each collider.
    void step(std::span<RigidState> states) const;

private:
    struct Shapes;
    class Step;

    const Scene& scene_;
    std::unique_ptr<Shapes> shapes_;
};

} // namespace stage
