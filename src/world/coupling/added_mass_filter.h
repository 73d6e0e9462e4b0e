// Slime collides with a rigid body as if the body were immovable, and the body receives the impulse a step or more
// later. Applied unfiltered, the delayed impulse launches light bodies and makes heavy ones oscillate. So the filter
// adds a damper and the mass of the touching slime to the body, as in the added-mass methods of fluid-structure
// interaction. The momentum that the mass and damper absorb goes back to the slime. A steady load passes unchanged, and
// total momentum is conserved.
#pragma once

#include <span>

#include "core/body_name.h"
#include "core/containers.h"
#include "world/coupling/spatial_algebra.h"

namespace ooze {

/// The region where one body of slime presses on a rigid body.
struct ContactPatch {
    OozeBody source;
    SpatialVector impulse;
    dvec3 arm;                  ///< the patch's offset from the body's centre of mass, m
    dvec3 normal;               ///< points toward the slime
    dvec3 velocity;             ///< the slime's velocity, m/s
    double gyration;            ///< radius of gyration of the added mass and the damper, m
    double added_mass;          ///< kg of slime that move with the body
    double damping;             ///< kg/s
    double lag;                 ///< seconds until the body receives a push
    bool is_grounded;           ///< the slime rests on the ground
    dvec3 walk{0};              ///< the velocity at which the slime is trying to walk, m/s
    bool is_asleep = false;     ///< the slime sleeps
    bool is_support = false;    ///< the body is the ground that the slime rests on
    double last_added_mass = 0; ///< `added_mass` as of the last settle()
    int idle = 0;               ///< steps since the patch last pressed
    dvec3 follower{0};          ///< the velocity of the damper's far end
    dvec3 reaction{0};          ///< the impulse to return to the slime after settle()

    /// On a GPU, the known velocity lags behind a walk that has just begun.
    dvec3 likely_velocity() const { return length(walk) > length(velocity) ? walk : velocity; }
    /// Whether the slime walks into the body, so that the momentum of its push comes from the ground.
    bool is_shoving() const { return dot(walk, normal) < -0.15 * length(walk) * length(normal); }
    void serialize(auto& archive) {
        archive("source", source);
        archive("impulse", impulse);
        archive("arm", arm);
        archive("normal", normal);
        archive("velocity", velocity);
        archive("gyration_radius", gyration);
        archive("added_mass", added_mass);
        archive("damping", damping);
        archive("lag", lag);
        archive("is_grounded", is_grounded);
        archive("walk", walk);
        archive("is_asleep", is_asleep);
        archive("is_support", is_support);
        archive("settled_mass", last_added_mass);
        archive("idle_steps", idle);
        archive("damper_velocity", follower);
    }
};

class AddedMassFilter {
public:
    /// Call for each patch in each step, between calls of settle().
    void press(const ContactPatch& patch);
    /// Returns the filtered impulse for a body with velocity `motion`, `elapsed` seconds after the last call. Call even
    /// when nothing presses on the body.
    SpatialVector settle(const MassProperties& body, const SpatialVector& motion, int steps, double elapsed,
                         dvec3 gravity);
    /// Records an impulse that has been applied to the body.
    void record_applied(const MassProperties& body, const SpatialVector& impulse) {
        expected_ += body.motion_with(impulse);
    }
    std::span<const ContactPatch> patches() const { return patches_; }

    void serialize(auto& archive) {
        archive("patches", patches_);
        archive("has_history", has_history_);
        archive("expected_motion", expected_);
        archive("outside_change", external_);
    }

private:
    /// The change of velocity that gravity, joints and other bodies caused, and are likely to cause again.
    SpatialVector external_change(const MassProperties& body, const SpatialVector& change, const SpatialVector& pressed,
                                  double fall) const;

    Vector<ContactPatch> patches_;
    bool has_history_ = false;
    SpatialVector expected_; ///< the body's velocity if only slime had acted
    SpatialVector external_;
};

} // namespace ooze
