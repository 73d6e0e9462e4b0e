#include "goo/character/expression.h"

namespace ooze {
namespace {

constexpr double kBlinkSeconds = 0.2;

} // namespace

void Expression::advance(bool fidgets, double radius) {
    seconds_to_blink_ -= kStep;
    if (seconds_to_blink_ < -kBlinkSeconds) seconds_to_blink_ = random_.between(1.5, 5);
    idleness_ = clamp(idleness_ + (fidgets ? 0.8f : -6.0f) * kFloatStep, 0.0f, 1.0f);
    attention_ = clamp(attention_ + (target_ ? 8.0f : -5.0f) * kFloatStep, 0.0f, 1.0f);
    last_target_ = target_.value_or(last_target_);
    breath_phase_ = idleness_ > 0 ? glm::fract(breath_phase_ + kStep / (6 * std::sqrt(radius))) : 0;
    if (idleness_ == 1 && (seconds_to_glance_ -= kStep) < 0) {
        seconds_to_glance_ = random_.between(0.7f, 2.6f);
        next_glance_.x = random_.between(-1.3f, 1.3f);
        next_glance_.y = random_.between(-0.3f, 0.7f);
        if (random_.between(0, 1) < 0.3f) next_glance_ = vec2(0);
    }
    glance_ = mix(glance_, idleness_ == 1 ? next_glance_ : vec2(0), 0.3f); // a saccade takes a tenth of a second
}

// The eyes shut quickly and open slowly.
float Expression::blink() const {
    const double done = -seconds_to_blink_ / kBlinkSeconds;
    return float(clamp(min(done / 0.25, (1 - done) / 0.55), 0.0, 1.0));
}

vec4 Expression::gaze(dvec3 eyes, const mat3& axes) const {
    const vec3 idle = axes * normalize(vec3(glance_, 1));
    return {normalize_or(mix(idle, normalize_or(last_target_ - eyes, idle), attention_), idle),
            max(attention_, idleness_)};
}

void Expression::serialize(Archive& archive) {
    archive("random", random_);
    archive("seconds_to_blink", seconds_to_blink_);
    archive("seconds_to_glance", seconds_to_glance_);
    archive("breath_phase", breath_phase_);
    archive("idleness", idleness_);
    archive("attention", attention_);
    archive("glance", glance_);
    archive("next_glance", next_glance_);
    archive("look_target", target_);
    archive("last_look_target", last_target_);
}

} // namespace ooze
