#pragma once

#include "core/quaternion.h"
#include "sprite/mover.h"
#include "sprite/sprite_trail.h"
#include "sprite/wave_driver.h"

namespace ooze::sprite {

#include "sprite/melt.glsl"

/// A sprite's plane in the world. The axes are in metres per pixel, and include the flips, squash and lean.
struct SpritePose {
    dvec3 foot, right, up;
    vec2 foot_pixel; ///< position of `foot` within a frame
    float height;    ///< visible pixels above the foot
    float melt;

    dvec3 to_world(vec2 pixel) const {
        const vec2 from_foot = melted((pixel - foot_pixel) / height, melt) * height;
        return foot + right * double(from_foot.x) + up * double(from_foot.y);
    }
    /// The frame pixel at the nearest point of the sprite's plane.
    vec2 to_frame(dvec3 point) const;
    dvec3 normal() const { return normalize(cross(right, up)); }
};

/// One sprite, as a game drives it.
class SpriteBody {
public:
    SpriteBody(const OozeSpriteDef& given, const Sheets& sheets, double gravity);

    void place(dvec3 center, const glm::dquat& orientation, bool glides);
    /// Throws for a key with no such frame.
    void play(std::span<const OozeSpriteKey> keys, bool loops);
    void flash(vec3 color, float seconds) {
        flash_color_ = color;
        flash_ = 1;
        flash_seconds_ = seconds;
    }
    /// Zero seconds restores the sprite.
    void melt(float seconds) {
        melt_seconds_ = seconds;
        melt_ = seconds > 0 ? melt_ : 0;
    }
    bool shows_at(dvec3 point) const { return opacity() > 0 && sheets_->shows(frame(), pose().to_frame(point)); }
    /// Returns whether the point hit the sprite.
    bool poke(dvec3 point, float strength);
    void step(const LevelProbe& probe);

    const Sheet& sheet() const { return sheets_->get(def.sheet); }
    const SpriteFrame& frame() const { return sheet().frames[def.frame]; }
    SpritePose pose() const;
    /// pose(), moved back along the last step's motion by `lead`.
    SpritePose drawn_pose() const;
    /// The bounds of the sprite's visible pixels.
    Box<double> bounds() const;
    /// The pose with no flips, squash or melting.
    SpritePose resting_pose() const;
    dvec3 center() const { return mover.foot() - to_foot(); }
    const glm::dquat& turn() const { return rotation_; }
    /// The size in metres of the visible part of the first frame.
    glm::dvec2 size() const { return glm::dvec2(first_size_) * scale_; }
    float melted_fraction() const { return melt_; }
    float opacity() const { return def.tint[3] * (1 - smoothstep(0.7f, 1.0f, melt_)); }
    vec4 flash() const { return {flash_color_, flash_ * flash_}; }
    bool is_playing() const { return !keys_.empty(); }

    /// The downward speed in m/s if the sprite landed in the last step, or else 0.
    double landing_speed() const { return landing_speed_; }

    /// Covers everything except the definition.
    void serialize(Archive& archive);

    OozeSpriteDef def; ///< with the current frame, flips and tint
    int slot = -1;     ///< slot in the wave solver, or -1
    float lead = 0;    ///< steps by which the simulation is ahead of what is drawn

private:
    /// A spring that settles at its target.
    struct Spring {
        void step(float target);
        float value = 0, rate = 0;
    };

    dvec3 to_foot() const;
    void react(dvec3 change, bool landed);
    void animate();

    const Sheets* sheets_;
    double scale_; ///< metres per pixel
    ivec2 first_size_;
    vec2 foot_pixel_;
    float center_y_; ///< pixels
    glm::dquat rotation_;
    Spring stretch_, lean_;
    Vector<OozeSpriteKey> keys_;
    bool loops_ = false;
    uint64_t key_ = 0;
    double key_seconds_ = 0;
    vec3 flash_color_{1};
    float flash_ = 0, flash_seconds_ = 1, melt_ = 0, melt_seconds_ = 0;
    dvec3 last_move_{0};
    double landing_speed_ = 0;

public:
    SpriteMover mover;
    WaveDriver wave_driver;
    SpriteTrail trail;
};

} // namespace ooze::sprite
