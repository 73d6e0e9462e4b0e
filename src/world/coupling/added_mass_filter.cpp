#include "world/coupling/added_mass_filter.h"

#include <algorithm>

namespace ooze {
namespace {

constexpr double kFading = 0.7;      // of a pad's masses in a step, as its contact shrinks
constexpr int kLongestIdle = 4;      // steps
constexpr double kFollowingLags = 3; // the damper's time constant

dvec3 at_most(dvec3 v, double longest) { return v * min(longest / max(length(v), 1e-300), 1.0); }

dvec3 not_along(dvec3 v, dvec3 way) { return v - way * (max(dot(v, way), 0.0) / max(dot(way, way), 1e-300)); }

/// How fast the slime under a pad goes is not known, only that it is likely to be between rest and the speed of the
/// whole. Within that, the damper's far end follows the body, and so does not drag on it.
void follow(ContactPatch& patch, dvec3 velocity, double seconds) {
    const dvec3 next =
        patch.felt == 0 ? velocity : mix(patch.follower, velocity, seconds / (seconds + kFollowingLags * patch.lag));
    patch.follower =
        patch.velocity * clamp(dot(next, patch.velocity) / max(dot(patch.velocity, patch.velocity), 1e-300), 0.0, 1.0);
}

/// Slime that has just come to touch brings its own speed, unless its push has done so already. A heavy body can wait
/// for that.
SpatialVector joining(const ContactPatch& patch, const SpatialVector& motion, double mass) {
    const double closing = max(dot(motion.velocity_at(patch.arm) - patch.velocity, patch.normal), 0.0);
    const double brought =
        closing * max(patch.carried - patch.felt, 0.0) + min(dot(patch.impulse.linear, patch.normal), 0.0);
    return SpatialVector::impulse_at(patch.arm,
                                     patch.normal * (-max(brought, 0.0) * patch.carried / (patch.carried + mass)));
}

} // namespace

void AddedMassFilter::press(const ContactPatch& patch) {
    const auto known =
        std::ranges::find_if(patches_, [&](const ContactPatch& old) { return is_same(old.source, patch.source); });
    if (known == patches_.end()) return patches_.push_back(patch);
    const ContactPatch old = std::exchange(*known, patch);
    known->impulse += old.impulse;
    known->felt = old.felt;
    known->follower = old.follower;
    known->carried = max(patch.carried, old.carried);
    known->damping = max(patch.damping, old.damping);
}

// A knock is not likely to come again, so no more is expected than could hold the body against its load and weight.
SpatialVector AddedMassFilter::outside_change(const MassProperties& body, const SpatialVector& change,
                                              const SpatialVector& pressed, double fall) const {
    if (!has_history_) return {};
    const SpatialVector impulse = body.momentum_at(change);
    const double force = length(pressed.linear) + 2 * body.mass * fall;
    const double arm = 2 * sqrt((body.inertia[0].x + body.inertia[1].y + body.inertia[2].z) / body.mass);
    return body.motion_with(
        {at_most(impulse.linear, force), at_most(impulse.angular, length(pressed.angular) + force * arm)});
}

SpatialVector AddedMassFilter::settle(const MassProperties& body, const SpatialVector& motion, int steps,
                                      double elapsed, dvec3 gravity) {
    const double seconds = steps * OOZE_STEP_SECONDS;
    std::erase_if(patches_, [](const ContactPatch& patch) { return patch.idle > kLongestIdle; });
    SpatialVector pressed, pulled;
    for (const ContactPatch& patch : patches_) pressed += patch.impulse;
    const SpatialVector outside = outside_change(body, (motion - expected_) * (seconds / max(elapsed, 0.1 * seconds)),
                                                 pressed, length(gravity) * seconds);
    // Slime in the air falls too, and so does not hold a falling body back.
    const dvec3 fall = gravity * clamp(dot(outside.linear, gravity) / max(dot(gravity, gravity), 1e-300), 0.0, seconds);

    MassProperties taken; // all that the pads add to the body's inertia in this step
    double carried = 0, felt = 0;
    for (ContactPatch& patch : patches_) {
        const MassProperties damped = MassProperties::around(patch.arm, patch.damping * seconds, patch.gyration);
        const MassProperties added = MassProperties::around(patch.arm, patch.carried, patch.gyration) + damped;
        if (!patch.is_grounded) {
            patch.follower += fall;
            pulled += added.momentum_at(SpatialVector{fall});
        }
        follow(patch, motion.velocity_at(patch.arm), seconds);
        taken += added;
        pulled += joining(patch, motion, body.mass) + damped.momentum_at(SpatialVector{patch.follower} - motion);
        carried += patch.carried;
        felt += patch.felt;
    }
    const SpatialVector surprise = outside - std::exchange(outside_, outside);
    has_history_ = true;
    expected_ = motion;
    if (patches_.empty()) return {};

    const SpatialVector change = (body + taken).motion_with(body.momentum_at(outside) + pressed + pulled);
    const SpatialVector impulse = body.momentum_at(change - outside);
    // Where the body was held back, the masses that it carries took up less than was thought. That is only a guess,
    // so it may slow the slime but never speed it up.
    const dvec3 untaken = felt == 0 ? dvec3(0) : taken.momentum_at(surprise).linear;
    for (ContactPatch& patch : patches_) {
        patch.refund = std::exchange(patch.impulse, {}).linear +
                       ((patch.is_grounded ? not_along(untaken, patch.velocity) : dvec3(0)) - impulse.linear) *
                           (patch.carried / carried);
        patch.felt = patch.carried;
        patch.idle += steps;
        patch.carried *= std::pow(kFading, steps);
        patch.damping *= std::pow(kFading, steps);
    }
    return impulse;
}

} // namespace ooze
