#include "sprite/mover.h"

namespace ooze::sprite {
namespace {

constexpr double kStepHeight = 0.3; // fraction of the sprite's height
constexpr int kCrouchSteps = 9;     // between hops

} // namespace

void SpriteMover::place(dvec3 foot, bool glides) {
    if (glides) glide_ += foot - foot_;
    ground_height_ += foot.y - foot_.y;
    foot_ = foot;
}

void SpriteMover::take_off() {
    const bool hops = wanted_velocity_ != dvec3(0) && steps_grounded_ >= kCrouchSteps;
    const double speed = max(std::exchange(jump_speed_, 0), hops ? settings_.hop : 0);
    if (is_grounded_ && speed > 0) {
        vertical_speed_ = speed;
        is_grounded_ = false;
    }
}

dvec3 SpriteMover::stride(const LevelProbe& probe) const {
    if (settings_.hop > 0 && is_grounded_) return dvec3(0);
    if (!settings_.falls) return wanted_velocity_ * kStep;
    const dvec3 level = dvec3(wanted_velocity_.x, 0, wanted_velocity_.z) * kStep,
                waist = foot_ + dvec3(0, 0.5 * settings_.height, 0);
    if (length(level) == 0) return level;
    const auto wall = probe.cast(waist, waist + level + normalize(level) * settings_.half_width);
    return wall && wall->normal.y < 0.5f ? dvec3(0) : level;
}

void SpriteMover::fall(const LevelProbe& probe) {
    const double change = (vertical_speed_ - 0.5 * settings_.gravity * kStep) * kStep,
                 step = kStepHeight * settings_.height;
    std::optional<double> floor = ground_height_;
    if (settings_.falls) {
        const dvec3 from = foot_ + dvec3(0, step, 0), head = foot_ + dvec3(0, settings_.height, 0);
        if (change > 0 && probe.cast(from, head + dvec3(0, change, 0))) {
            vertical_speed_ = 0;
            return;
        }
        const auto hit = probe.cast(from, foot_ + dvec3(0, min(change, 0.0) - (is_grounded_ ? step : 0), 0));
        floor = hit ? std::optional(hit->point.y) : std::nullopt;
        if (hit && is_grounded_) {
            const dvec3 ground_point = probe.level().all()[hit->collider].attached_point_after(hit->point, kStep);
            foot_ += ground_point - hit->point;
            floor = ground_point.y;
        }
    }
    is_grounded_ = floor && (is_grounded_ || (change <= 0 && foot_.y + change <= *floor));
    if (is_grounded_) {
        foot_.y = ground_height_ = *floor;
        vertical_speed_ = 0;
    } else {
        foot_.y += change;
        vertical_speed_ = max(vertical_speed_ - settings_.gravity * kStep, -1e3);
    }
}

int SpriteMover::find_ground(const LevelProbe& probe) const {
    const dvec3 step(0, kStepHeight * settings_.height, 0);
    const auto hit = settings_.falls && is_grounded_ ? probe.cast(foot_ + step, foot_ - step) : std::nullopt;
    return hit ? hit->collider : -1;
}

void SpriteMover::step(const LevelProbe& probe) {
    const dvec3 before = foot_ - std::exchange(glide_, dvec3(0));
    take_off();
    const dvec3 moved = stride(probe);
    foot_ += moved;
    ground_height_ += moved.y;
    const bool was_airborne = !is_grounded_;
    fall(probe);
    steps_grounded_ = is_grounded_ ? min(steps_grounded_ + 1, kCrouchSteps) : 0;
    velocity_ = (foot_ - before) / kStep;
    if (was_airborne && is_grounded_)
        velocity_.y = 0; // so that the landing's whole change of velocity falls in one step
}

} // namespace ooze::sprite
