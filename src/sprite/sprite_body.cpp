#include "sprite/sprite_body.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.h"

namespace ooze {

void serialize_struct(auto& archive, OozeSpriteKey& key) {
    archive("frame", key.frame);
    archive("seconds", key.seconds);
}

} // namespace ooze

namespace ooze::sprite {
namespace {

const SpriteFrame& frame_of(const Sheet& sheet, int number) {
    if (size_t(number) < sheet.frames.size()) return sheet.frames[number];
    throw Error(OOZE_BAD_ARGUMENT, fmt::format("frame is {} but must be from 0 to {}", number, sheet.frames.size() - 1),
                "frame");
}

/// The frame that sets a sprite's foot and size: the starting frame, or the first visible one if that is blank.
const SpriteFrame& reference_frame_of(const Sheet& sheet, int number) {
    const SpriteFrame& first = frame_of(sheet, number);
    return first.size.x > 0
               ? first
               : *std::ranges::find_if(sheet.frames, [](const SpriteFrame& frame) { return frame.size.x > 0; });
}

} // namespace

vec2 SpritePose::to_frame(dvec3 point) const {
    const dvec3 across = cross(right, up), dual = across / dot(across, across);
    const vec2 from_foot(dot(point - foot, cross(up, dual)), dot(point - foot, cross(dual, right)));
    return unmelted(from_foot / height, melt) * height + foot_pixel;
}

void SpriteBody::Spring::step(float target) {
    constexpr float kRate = 21, kDamping = 0.2f; // rad/s, and the damping ratio
    rate += (kRate * kRate * (target - value) - 2 * kDamping * kRate * rate) * kFloatStep;
    value = clamp(value + rate * kFloatStep, -0.7f, 0.7f);
}

SpriteBody::SpriteBody(const OozeSpriteDef& given, const Sheets& sheets, double gravity)
    : def(given),
      sheets_(&sheets),
      scale_(double(def.height) / frame_of(sheet(), def.frame).full_size.y),
      first_size_(reference_frame_of(sheet(), def.frame).size),
      foot_pixel_(0, reference_frame_of(sheet(), def.frame).corner.y),
      center_y_(0.5f * float(frame().full_size.y)),
      rotation_(quaternion_from(def.orientation)),
      mover({gravity, size().x / 2, size().y, def.hop, def.falls != 0}, load3(def.position) + to_foot()),
      wave_driver(def.wave_speed, def.wave_decay),
      trail(def.trail_seconds, 0.01 * size().y) {}

dvec3 SpriteBody::to_foot() const { return rotation_ * dvec3(0, (foot_pixel_.y - center_y_) * scale_, 0); }

void SpriteBody::place(dvec3 center, const glm::dquat& orientation, bool glides) {
    rotation_ = orientation;
    mover.place(center + to_foot(), glides);
}

void SpriteBody::play(std::span<const OozeSpriteKey> keys, bool loops) {
    for (const OozeSpriteKey& key : keys) {
        frame_of(sheet(), key.frame);
        if (!(key.seconds >= 1e-3f && key.seconds <= 1e6f))
            throw Error(OOZE_BAD_ARGUMENT,
                        fmt::format("a key lasts {:g} s but must last from 0.001 to 1e6 s", key.seconds));
    }
    keys_.assign(keys.begin(), keys.end());
    loops_ = loops;
    key_ = 0;
    key_seconds_ = -kFloatStep; // so that the first step shows the animation's start
    if (!keys_.empty()) def.frame = keys_[0].frame;
}

bool SpriteBody::poke(dvec3 point, float strength) {
    if (!shows_at(point)) return false;
    wave_driver.poke(*sheets_, frame(), pose().to_frame(point), strength);
    return true;
}

void SpriteBody::animate() {
    constexpr double kSlack = 1e-5; // s
    if (keys_.empty()) return;
    for (key_seconds_ += kFloatStep; key_seconds_ + kSlack >= keys_[key_].seconds; key_ = (key_ + 1) % keys_.size()) {
        key_seconds_ -= keys_[key_].seconds;
        if (loops_ || key_ + 1 < keys_.size()) continue;
        def.frame = keys_.back().frame;
        return keys_.clear();
    }
    def.frame = keys_[key_].frame;
}

void SpriteBody::react(dvec3 change, bool landed) {
    // Velocities are scaled to those of a body 0.5 m high, for which the springs are tuned.
    const auto scaled_velocity = [&](dvec3 velocity) {
        return vec2(conjugate(rotation_) * velocity / sqrt(2 * size().y));
    };
    const bool is_airborne = !mover.is_grounded();
    const vec2 kick =
        limit_length(vec3(scaled_velocity(change), 0), 6) * vec3(1, is_airborne && change.y < 0 ? 0 : 1, 0);
    stretch_.rate += def.squash * (landed ? -2.6f : is_airborne ? 0.8f : -0.5f) * kick.y;
    lean_.rate -= def.squash * 2.0f * kick.x;
    stretch_.step(is_airborne ? def.squash * min(0.05f * abs(scaled_velocity(mover.velocity()).y), 0.25f) : 0);
    lean_.step(0);

    wave_driver.shake_by(def.jiggle * kick * vec2(def.flip[0] != 0 ? -1 : 1, def.flip[1] != 0 ? -1 : 1));
    if (!landed) return;
    const SpriteFrame& now = frame();
    vec2 sole(now.middle().x, now.corner.y + 0.5f);
    while (sole.y < now.middle().y && !sheets_->shows(now, sole)) ++sole.y;
    if (sheets_->shows(now, sole)) wave_driver.poke(*sheets_, now, sole, def.jiggle * 0.3f * kick.y);
}

void SpriteBody::step(const LevelProbe& probe) {
    const dvec3 before = mover.velocity();
    const bool was_airborne = !mover.is_grounded();
    const dvec3 foot = mover.foot();
    mover.step(probe);
    last_move_ = mover.foot() - foot;
    landing_speed_ = was_airborne && mover.is_grounded() ? max(-before.y, 0.0) : 0;
    const double sideways = (conjugate(rotation_) * (mover.wanted() != dvec3(0) ? mover.wanted() : mover.velocity())).x;
    if (def.faces != OOZE_FACES_FRONT && abs(sideways) > 1e-3 * size().y)
        def.flip[0] = int((sideways > 0) == (def.faces == OOZE_FACES_LEFT));
    animate();
    react(mover.velocity() - before, was_airborne && mover.is_grounded());
    flash_ = max(flash_ - kFloatStep / flash_seconds_, 0.0f);
    if (melt_seconds_ > 0) melt_ = min(melt_ + kFloatStep / melt_seconds_, 1.0f);
    if (def.trail != 0) trail.step(mover.foot(), mover.is_grounded() && melt_ < 1);
}

SpritePose SpriteBody::resting_pose() const {
    return {mover.foot(),
            rotation_ * dvec3(scale_, 0, 0),
            rotation_ * dvec3(0, scale_, 0),
            foot_pixel_,
            float(first_size_.y),
            0};
}

SpritePose SpriteBody::drawn_pose() const {
    SpritePose drawn = pose();
    drawn.foot -= last_move_ * double(lead);
    return drawn;
}

Box<double> SpriteBody::bounds() const {
    const SpritePose now = pose();
    const SpriteFrame& shown = frame();
    Box<double> box;
    for (const vec2 corner : {vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1)})
        box.include(now.to_world(shown.corner + vec2(shown.size) * corner));
    return box.grown((melt_ > 0 ? 0.5 : 0.01) * length(box.size())); // a melting sprite bulges
}

SpritePose SpriteBody::pose() const {
    SpritePose pose = resting_pose();
    const double tall = exp(stretch_.value);
    pose.melt = smoothstep(0.0f, 0.8f, melt_);
    pose.up = pose.up * tall + pose.right * double(lean_.value);
    pose.right *= (def.flip[0] != 0 ? -1 : 1) / tall;
    // A vertical flip mirrors the image about its centre.
    if (def.flip[1] != 0) {
        pose.up = -pose.up;
        pose.foot_pixel.y = 2 * center_y_ - foot_pixel_.y;
    }
    return pose;
}

void SpriteBody::serialize(Archive& archive) {
    archive("wave_slot", slot);
    archive("scale", scale_);
    archive("first_size", first_size_);
    archive("foot_pixel", foot_pixel_);
    archive("center_y", center_y_);
    archive("orientation", rotation_);
    archive("stretch", stretch_.value);
    archive("stretch_rate", stretch_.rate);
    archive("lean", lean_.value);
    archive("lean_rate", lean_.rate);
    archive("loops", loops_);
    archive("key", key_);
    archive("key_seconds", key_seconds_);
    archive("flash_color", flash_color_);
    archive("flash", flash_);
    archive("flash_seconds", flash_seconds_);
    archive("melt", melt_);
    archive("melt_seconds", melt_seconds_);
    archive("last_move", last_move_);
    archive("mover", mover);
    archive("ripples", wave_driver);
    archive("trail", trail);
    archive.streams("keys", keys_);
    archive.expect(keys_.empty() || key_ < keys_.size());
    for (const OozeSpriteKey& key : keys_)
        archive.expect(is_within(key.frame, 1, sheet().frames.size()) && key.seconds > 0);
}

} // namespace ooze::sprite
