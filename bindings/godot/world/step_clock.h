// The library steps 60 times a second whatever Godot's tick is, so a tick may take no step, and may end between two.
#pragma once

#include "device/shared_world.h"

namespace godot {

class StepClock {
public:
    /// Steps the world by one tick.
    void advance(SharedWorld& world, double seconds) {
        world.call(ooze_world_step, seconds);
        tick_seconds_ = seconds;
        seconds_ += seconds;
        const double lead_before = lead_;
        if (lead_ > 0 || std::abs(seconds - OOZE_STEP_SECONDS) > 1e-7)
            lead_ = world.get<OozeWorldStats>(ooze_world_get_stats).lead;
        const double stepped = seconds + lead_ - lead_before;
        has_stepped_ = stepped > OOZE_STEP_SECONDS / 2;
        if (has_stepped_) span_ = stepped;
    }
    /// Call for a tick in which the world does not run.
    void stand() { tick_seconds_ = 0; }

    /// Whether the last tick took a step.
    bool has_stepped() const { return has_stepped_; }
    /// How far Godot's time lies back from the last step, as a fraction of the time since the step before that tick.
    float fraction_behind() const { return float(lead_ / span_); }
    double seconds() const { return seconds_; }
    /// The seconds by which Godot's physics interpolation draws nodes behind the last tick.
    double draw_delay() const {
        const auto fraction = Variant::singleton("Engine").call("get_physics_interpolation_fraction").as<double>();
        return std::clamp((1 - fraction) * tick_seconds_, 0.0, 1.0);
    }

private:
    double seconds_ = 0, tick_seconds_ = 0, lead_ = 0, span_ = OOZE_STEP_SECONDS;
    bool has_stepped_ = false;
};

/// A rigid pose after each of the last two ticks that stepped.
class SteppedPose {
public:
    /// The pose at Godot's time. `clock` is null for a pose that a command has given, between ticks.
    Transform3D update(const Transform3D& pose, const StepClock* clock) {
        const float moved = distance(pose.origin, after_.origin);
        if (!is_known_ || (clock == nullptr && moved > 1e-4f * (1 + length(pose.origin)))) {
            before_ = pose;
        } else if (clock != nullptr && clock->has_stepped()) {
            before_ = after_;
        }
        if (clock != nullptr) behind_ = clock->fraction_behind();
        after_ = pose;
        is_known_ = true;
        if (behind_ == 0) return pose;
        return Transform3D::of(mat3_cast(slerp(quat_cast(after_.axes()), quat_cast(before_.axes()), behind_)),
                               mix(after_.origin, before_.origin, behind_));
    }
    const Transform3D& latest() const { return after_; }

private:
    Transform3D before_, after_;
    float behind_ = 0;
    bool is_known_ = false;
};

} // namespace godot
