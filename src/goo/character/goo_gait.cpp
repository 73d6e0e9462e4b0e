#include "goo/character/goo_gait.h"

namespace ooze {
namespace {

/// The modes of a bulge on a swell's axis, whose height is 1.
constexpr vec4 kBulge(0.27f, 0.35f, 0.26f, 0.12f);

} // namespace

GooGait::GooGait() : curves_({}, {}, 0.5f) {}

GooGait::GooGait(const OozeGooDef& def)
    : kind_(def.gait),
      stride_(given_or(def.stride, 0)),
      curves_(def.stretch_curve, def.release_curve, def.stretch_share) {}

void GooGait::tune(const GooGait& other) {
    kind_ = other.kind_;
    stride_ = other.stride_;
    curves_ = other.curves_;
}

// Goo cannot follow a warp much faster than it sags, so beyond some speed its strides lengthen.
double GooGait::period_for(const Pace& pace) const {
    const double sag_seconds = std::sqrt(pace.radius / kEarthGravity);
    const double stride = stride_ > 0 ? stride_ : kStrideRadii * pace.radius;
    return clamp(stride / length(pace.velocity), (is_hopping_ ? 3.2 : 2.4) * sag_seconds,
                 (is_hopping_ ? 6 : 12) * sag_seconds);
}

bool GooGait::advance(const Pace& pace) {
    const bool walks = pace.velocity != vec3(0) && !glides();
    const double full_speed = 0.3 * std::sqrt(kEarthGravity * pace.radius);
    amount_ += clamp((walks ? float(min(length(pace.velocity) / full_speed, 1.0)) : 0) - amount_, -0.08f, 0.12f);
    speed_factor_ = 1;
    hop_speed_ = 0;
    if (amount_ == 0) phase_ = 0;
    if (!walks) return false;
    forward_ = normalize_or(
        project_on_plane(mix(forward_, normalize(pace.velocity), amount_ > 0.2f ? 0.3f : 1), pace.up), forward_);
    is_hopping_ = kind_ == OOZE_GAIT_HOP && pace.may_hop && pace.gravity > 0;
    const double period = period_for(pace);
    if (is_hopping_) return advance_hop(pace, period);
    const bool was_reaching = !curves_.is_pulling(phase_);
    phase_ += kStep / period;
    const bool plants = was_reaching && curves_.is_pulling(phase_);
    phase_ = glm::fract(phase_);
    return plants && pace.is_grounded;
}

// The body gathers itself slowly, and makes up the distance in flight.
bool GooGait::advance_hop(const Pace& pace, double period) {
    constexpr double kGatheringFactor = 0.4;
    const double on_ground = curves_.stretch_fraction() * period, in_air = period - on_ground;
    // The distance that braking adds grows with the square of the excess speed.
    const double braking = length(pace.velocity) / (2 * max(pace.acceleration, 1e-6));
    const double shortfall = (1 - kGatheringFactor) * period;
    const double excess = 2 * shortfall / (in_air + std::sqrt(in_air * in_air + 4 * braking * shortfall));

    const bool was_gathering = !curves_.is_pulling(phase_);
    const double next = phase_ + kStep / period;
    const bool leaps = was_gathering && curves_.is_pulling(next);
    if (leaps && !pace.is_grounded) return false;
    if (leaps) hop_speed_ = pace.gravity * in_air / 2;
    phase_ = glm::fract(next);
    if (curves_.is_pulling(phase_) || pace.is_grounded)
        speed_factor_ = float(kGatheringFactor + (curves_.is_pulling(phase_) ? excess : 0));
    return next >= 1;
}

void GooGait::apply(Intent& intent, vec3 up, double cell_size) const {
    if (amount_ == 0) return;
    if (!is_hopping_) return apply_ooze(intent, up);
    const float stretch = curves_.at(phase_).stretch * amount_;
    intent.move *= speed_factor_;
    intent.hop = float(hop_speed_ / cell_size);
    const auto flown = float((phase_ - curves_.stretch_fraction()) / (1 - curves_.stretch_fraction()));
    intent.crouch = stretch * mix(-0.3f, 0.2f, smoothstep(0.0f, 0.25f, flown));
}

void GooGait::apply_ooze(Intent& intent, vec3 up) const {
    const auto [stretch, progress] = curves_.at(phase_);
    const auto toward = [&](float angle) { return forward_ * cos(angle) + up * sin(angle); };
    const float reach = amount_ * 0.24f * stretch;
    intent.gait_stretch = forward_ * max(reach, 0.0f);
    // The foot spreads ahead, and stays where it fell while the body passes over it.
    intent.gait_swells[0] = {toward(-0.45f - 0.25f * progress), 0, kBulge * (1.15f * reach)};
    // A wave leaves the brow as the foot falls, and runs over the back and down to the tail.
    const auto run = float(glm::fract(phase_ - curves_.stretch_fraction() + 0.15));
    const float height = amount_ * 0.3f * sin(float(kPi) * run) * sin(float(kPi) * run);
    intent.gait_swells[1] = {toward(0.2f + 3.0f * run), 0, kBulge * height};
    // The sole stays at one depth under the centre, which therefore does not bob.
    float sole = -0.5f * length(intent.gait_stretch);
    for (const Swell& swell : intent.gait_swells) {
        for (const vec3& aside : {vec3(0), forward_, -forward_, cross(up, forward_)})
            sole += scalar::swell_height(swell, normalize(0.7f * aside - up)) *
                    (abs(dot(aside, forward_)) > 0.5f ? 0.2f : 0.3f);
    }
    intent.crouch = -sole - 0.05f * amount_;
}

void GooGait::serialize(Archive& archive) {
    archive("kind", kind_);
    archive("stride", stride_);
    archive("curves", curves_);
    archive("phase", phase_);
    archive("amount", amount_);
    archive("forward", forward_);
    archive("is_hopping", is_hopping_);
    archive("speed_factor", speed_factor_);
    archive("hop_speed", hop_speed_);
}

} // namespace ooze
