#include "world/cushion.h"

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
void follow(Pad& pad, dvec3 velocity, double seconds) {
    const dvec3 next =
        pad.felt == 0 ? velocity : mix(pad.follower, velocity, seconds / (seconds + kFollowingLags * pad.lag));
    pad.follower =
        pad.velocity * clamp(dot(next, pad.velocity) / max(dot(pad.velocity, pad.velocity), 1e-300), 0.0, 1.0);
}

/// Slime that has just come to touch brings its own speed, unless its push has done so already. A heavy body can wait
/// for that.
Screw joining(const Pad& pad, const Screw& motion, double mass) {
    const double closing = max(dot(motion.velocity_at(pad.arm) - pad.velocity, pad.normal), 0.0);
    const double brought = closing * max(pad.carried - pad.felt, 0.0) + min(dot(pad.impulse.linear, pad.normal), 0.0);
    return Screw::impulse_at(pad.arm, pad.normal * (-max(brought, 0.0) * pad.carried / (pad.carried + mass)));
}

} // namespace

void Cushion::press(const Pad& pad) {
    const auto known = std::ranges::find_if(pads_, [&](const Pad& old) { return is_same(old.source, pad.source); });
    if (known == pads_.end()) return pads_.push_back(pad);
    const Pad old = std::exchange(*known, pad);
    known->impulse += old.impulse, known->felt = old.felt, known->follower = old.follower;
    known->carried = max(pad.carried, old.carried), known->damping = max(pad.damping, old.damping);
}

// A knock is not likely to come again, so no more is expected than could hold the body against its load and weight.
Screw Cushion::outside_change(const Bulk& body, const Screw& change, const Screw& pressed, double fall) const {
    if (!has_history_) return {};
    const Screw impulse = body.momentum_at(change);
    const double force = length(pressed.linear) + 2 * body.mass * fall;
    const double arm = 2 * sqrt((body.inertia[0].x + body.inertia[1].y + body.inertia[2].z) / body.mass);
    return body.motion_with(
        {at_most(impulse.linear, force), at_most(impulse.angular, length(pressed.angular) + force * arm)});
}

Screw Cushion::settle(const Bulk& body, const Screw& motion, int steps, double elapsed, dvec3 gravity) {
    const double seconds = steps * OOZE_STEP_SECONDS;
    std::erase_if(pads_, [](const Pad& pad) { return pad.idle > kLongestIdle; });
    Screw pressed, pulled;
    for (const Pad& pad : pads_) pressed += pad.impulse;
    const Screw outside = outside_change(body, (motion - expected_) * (seconds / max(elapsed, 0.1 * seconds)), pressed,
                                         length(gravity) * seconds);
    // Slime in the air falls too, and so does not hold a falling body back.
    const dvec3 fall = gravity * clamp(dot(outside.linear, gravity) / max(dot(gravity, gravity), 1e-300), 0.0, seconds);

    Bulk taken; // all that the pads add to the body's inertia in this step
    double carried = 0, felt = 0;
    for (Pad& pad : pads_) {
        const Bulk damped = Bulk::around(pad.arm, pad.damping * seconds, pad.gyration);
        const Bulk added = Bulk::around(pad.arm, pad.carried, pad.gyration) + damped;
        if (!pad.is_grounded) pad.follower += fall, pulled += added.momentum_at(Screw{fall});
        follow(pad, motion.velocity_at(pad.arm), seconds);
        taken += added;
        pulled += joining(pad, motion, body.mass) + damped.momentum_at(Screw{pad.follower} - motion);
        carried += pad.carried, felt += pad.felt;
    }
    const Screw surprise = outside - std::exchange(outside_, outside);
    has_history_ = true, expected_ = motion;
    if (pads_.empty()) return {};

    const Screw change = (body + taken).motion_with(body.momentum_at(outside) + pressed + pulled);
    const Screw impulse = body.momentum_at(change - outside);
    // Where the body was held back, the masses that it carries took up less than was thought. That is only a guess,
    // so it may slow the slime but never speed it up.
    const dvec3 untaken = felt == 0 ? dvec3(0) : taken.momentum_at(surprise).linear;
    for (Pad& pad : pads_) {
        pad.refund = std::exchange(pad.impulse, {}).linear +
                     ((pad.is_grounded ? not_along(untaken, pad.velocity) : dvec3(0)) - impulse.linear) *
                         (pad.carried / carried);
        pad.felt = pad.carried, pad.idle += steps;
        pad.carried *= std::pow(kFading, steps), pad.damping *= std::pow(kFading, steps);
    }
    return impulse;
}

} // namespace ooze
