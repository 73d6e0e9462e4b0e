#pragma once

#include <memory>
#include <span>

#include "stage/scene/scene.h"

namespace stage {

/// The pose of a collider's origin, and the collider's motion.
struct RigidState {
    dvec3 position;
    dquat orientation;
    dvec3 velocity, spin;      ///< m/s of the centre of mass; rad/s
    dvec3 force{0}, torque{0}; ///< N and N m, applied during the next step
};

/// Simulates a scene's colliders in Bullet. Only their RigidStates last from step to step, so a snapshot needs nothing
/// else.
class BulletPhysics {
public:
    explicit BulletPhysics(const Scene& scene);
    ~BulletPhysics();

    /// Moves the colliders that have a mass by one step. `states` has an item for every collider.
    void step(std::span<RigidState> states) const;

private:
    struct Shapes;
    class Step;

    const Scene& scene_;
    std::unique_ptr<Shapes> shapes_;
};

} // namespace stage
