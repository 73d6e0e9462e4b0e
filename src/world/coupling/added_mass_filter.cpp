#include "world/coupling/added_mass_filter.h"

#include <algorithm>

namespace ooze {
namespace {

constexpr double kDecayPerStep = 0.7; // factor per step on a patch's mass and damping, as contact fades
constexpr int kMaxIdleSteps = 4;      // steps without contact before a patch is dropped
constexpr double kFollowingLags = 3;  // the damper's time constant, in units of the patch's lag

dvec3 clamp_length(dvec3 v, double longest) { return v * min(longest / max(length(v), 1e-300), 1.0); }

dvec3 not_along(dvec3 v, dvec3 way) { return v - way * (max(dot(v, way), 0.0) / max(dot(way, way), 1e-300)); }

/// Updates the velocity of the damper's far end. The velocity of the slime under a patch is unknown, but probably lies
/// between rest and the whole slime's velocity. Within that range the far end follows the body, so the damper does not
/// drag.
void follow(ContactPatch& patch, dvec3 velocity, double seconds) {
    // A body that is shoved is meant to speed up, so the far end follows it sooner.
    const double delay = (patch.is_shoving() ? 0.5 : 1) * kFollowingLags * patch.lag;
    const dvec3 next =
        patch.last_added_mass == 0 ? velocity : mix(patch.follower, velocity, seconds / (seconds + delay));
    // The foot of slime that walks over the body moves with the body, and not with the slime's centre.
    const dvec3 limit = patch.is_shoving() ? patch.velocity : patch.velocity - patch.walk;
    patch.follower = limit * clamp(dot(next, limit) / max(dot(limit, limit), 1e-300), 0.0, 1.0);
}

/// The impulse from slime that has just made contact and brings its own velocity, less what its push has already
/// delivered. A heavy body gets less, since it can wait for the push.
SpatialVector new_contact_impulse(const ContactPatch& patch, const SpatialVector& motion, double mass) {
    const double closing = max(dot(motion.velocity_at(patch.arm) - patch.velocity, patch.normal), 0.0);
    const double brought = closing * max(patch.added_mass - patch.last_added_mass, 0.0) +
                           min(dot(patch.impulse.linear, patch.normal), 0.0);
    return SpatialVector::impulse_at(
        patch.arm, patch.normal * (-max(brought, 0.0) * patch.added_mass / (patch.added_mass + mass)));
}

} // namespace

void AddedMassFilter::press(const ContactPatch& patch) {
    const auto known =
        std::ranges::find_if(patches_, [&](const ContactPatch& old) { return is_same(old.source, patch.source); });
    if (known == patches_.end()) return patches_.push_back(patch);
    const ContactPatch old = std::exchange(*known, patch);
    known->impulse += old.impulse;
    known->last_added_mass = old.last_added_mass;
    known->follower = old.follower;
    known->added_mass = max(patch.added_mass, old.added_mass);
    known->damping = max(patch.damping, old.damping);
}

// A collision is unlikely to repeat, so the prediction is capped at what could hold the body against its load and
// weight.
SpatialVector AddedMassFilter::external_change(const MassProperties& body, const SpatialVector& change,
                                               const SpatialVector& pressed, double fall) const {
    if (!has_history_) return {};
    const SpatialVector impulse = body.momentum_at(change);
    const double force = length(pressed.linear) + 2 * body.mass * fall;
    const double arm = 2 * sqrt((body.inertia[0].x + body.inertia[1].y + body.inertia[2].z) / body.mass);
    return body.motion_with(
        {clamp_length(impulse.linear, force), clamp_length(impulse.angular, length(pressed.angular) + force * arm)});
}

SpatialVector AddedMassFilter::settle(const MassProperties& body, const SpatialVector& motion, int steps,
                                      double elapsed, dvec3 gravity) {
    const double seconds = steps * OOZE_STEP_SECONDS;
    std::erase_if(patches_, [](const ContactPatch& patch) { return patch.idle > kMaxIdleSteps; });
    SpatialVector pressed, pulled;
    for (const ContactPatch& patch : patches_) pressed += patch.impulse;
    const SpatialVector external = external_change(body, (motion - expected_) * (seconds / max(elapsed, 0.1 * seconds)),
                                                   pressed, length(gravity) * seconds);
    // Sleeping slime repeats one step's load, whose noise would slowly unbalance a light body and so wake the slime.
    if (has_history_ && std::ranges::all_of(patches_, &ContactPatch::is_asleep))
        pressed = body.momentum_at(external) * -1.0;
    // Airborne slime falls too, and so does not hold a falling body back.
    const dvec3 fall =
        gravity * clamp(dot(external.linear, gravity) / max(dot(gravity, gravity), 1e-300), 0.0, seconds);

    MassProperties total_added; // the total inertia that the patches add to the body in this step
    double added_mass = 0, last_added_mass = 0;
    for (ContactPatch& patch : patches_) {
        const MassProperties damped = MassProperties::around(patch.arm, patch.damping * seconds, patch.gyration);
        const MassProperties added = MassProperties::around(patch.arm, patch.added_mass, patch.gyration) + damped;
        if (!patch.is_grounded) {
            patch.follower += fall;
            pulled += added.momentum_at(SpatialVector{fall});
        }
        follow(patch, motion.velocity_at(patch.arm), seconds);
        total_added += added;
        pulled +=
            new_contact_impulse(patch, motion, body.mass) + damped.momentum_at(SpatialVector{patch.follower} - motion);
        added_mass += patch.added_mass;
        last_added_mass += patch.last_added_mass;
    }
    const SpatialVector prediction_error = external - std::exchange(external_, external);
    has_history_ = true;
    expected_ = motion;
    if (patches_.empty()) return {};

    const SpatialVector change = (body + total_added).motion_with(body.momentum_at(external) + pressed + pulled);
    const SpatialVector impulse = body.momentum_at(change - external);
    // Where the body was held back, the added masses absorbed less momentum than predicted. The correction is only an
    // estimate, so it may slow the slime but never speed the slime up.
    const dvec3 unabsorbed = last_added_mass == 0 ? dvec3(0) : total_added.momentum_at(prediction_error).linear;
    for (ContactPatch& patch : patches_) {
        const dvec3 guessed = patch.is_shoving() ? unabsorbed : not_along(unabsorbed, patch.likely_velocity());
        patch.reaction = std::exchange(patch.impulse, {}).linear +
                         ((patch.is_grounded && !patch.is_support ? guessed : dvec3(0)) - impulse.linear) *
                             (patch.added_mass / added_mass);
        patch.last_added_mass = patch.added_mass;
        patch.idle += steps;
        patch.added_mass *= std::pow(kDecayPerStep, steps);
        patch.damping *= std::pow(kDecayPerStep, steps);
    }
    return impulse;
}

} // namespace ooze
