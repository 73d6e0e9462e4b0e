// Slime meets a rigid body as if nothing could move that, and the body hears of it a step or more later. Handed on as
// it is, such an impulse would fling a light body away, and rock a heavy one ever harder. So the body is made to carry
// the mass of the slime that it touches, and a damper, as in the added-mass methods of fluid-structure interaction.
// What these take up goes back to the slime. A steady load passes unchanged, and so does the total momentum.
#pragma once

#include <span>

#include "core/body_name.h"
#include "core/containers.h"
#include "world/coupling/spatial_algebra.h"

namespace ooze {

/// Where one body of slime presses on a rigid one.
struct ContactPatch {
    OozeBody source;
    SpatialVector impulse;
    dvec3 arm;         ///< from the centre of mass
    dvec3 normal;      ///< toward the slime
    dvec3 velocity;    ///< of the slime
    double gyration;   ///< the radius of that, for the next two
    double carried;    ///< kg that move with the body
    double damping;    ///< kg/s
    double lag;        ///< seconds until the body hears of a push
    bool is_grounded;  ///< the slime
    double felt = 0;   ///< `carried`, as of the last settling
    int idle = 0;      ///< steps since it last pressed
    dvec3 follower{0}; ///< the velocity of the damper's far end
    dvec3 refund{0};   ///< the impulse that the slime is owed, after a settling

    void serialize(auto& archive) {
        archive(source, impulse, arm, normal, velocity, gyration, carried, damping, lag, is_grounded, felt, idle,
                follower);
    }
};

class AddedMassFilter {
public:
    /// For each step of each pad, until the next settling.
    void press(const ContactPatch& patch);
    /// The impulse for a body that has this motion, `elapsed` seconds after the last settling. Call it even with
    /// nothing pressing.
    SpatialVector settle(const MassProperties& body, const SpatialVector& motion, int steps, double elapsed,
                         dvec3 gravity);
    /// The body has been handed some of what was settled.
    void note_given(const MassProperties& body, const SpatialVector& impulse) {
        expected_ += body.motion_with(impulse);
    }
    std::span<const ContactPatch> patches() const { return patches_; }

    void serialize(auto& archive) { archive(patches_, has_history_, expected_, outside_); }

private:
    /// The change of motion that gravity, joints and other bodies made, and so are likely to make again.
    SpatialVector outside_change(const MassProperties& body, const SpatialVector& change, const SpatialVector& pressed,
                                 double fall) const;

    Vector<ContactPatch> patches_;
    bool has_history_ = false;
    SpatialVector expected_; ///< its motion, had only slime acted
    SpatialVector outside_;
};

} // namespace ooze
