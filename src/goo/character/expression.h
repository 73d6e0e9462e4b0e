#pragma once

#include <optional>

#include "core/archive.h"
#include "core/random.h"

namespace ooze {

/// What a character does that needs no simulation, and so goes on while it sleeps: blinking, looking about and
/// breathing.
class Expression {
public:
    explicit Expression(uint32_t seed = 0) : random_(seed), seconds_to_blink_(random_.between(1, 4)) {}

    /// A character that `fidgets` glances about and breathes. `radius` is the body's, in metres.
    void advance(bool fidgets, double radius);
    void look_at(std::optional<dvec3> target) { target_ = target; }

    /// 0 with the eyes open, 1 with them shut.
    float blink() const;
    /// The factor on the size at which the body is drawn.
    float breath() const { return 1 + 0.016f * idleness_ * float(std::sin(2 * kPi * breath_phase_)); }
    /// The direction in which to look from `eyes`, and its weight against the direction of travel.
    vec4 gaze(dvec3 eyes, const mat3& axes) const;

    void serialize(Archive& archive);

private:
    Random random_;
    double seconds_to_blink_, seconds_to_glance_ = 0, breath_phase_ = 0;
    float idleness_ = 0, attention_ = 0; ///< both from 0 to 1
    vec2 glance_{0}, next_glance_{0};    ///< to the left and upward, for each unit forward
    std::optional<dvec3> target_;
    dvec3 last_target_{0};
};

} // namespace ooze
