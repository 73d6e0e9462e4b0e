#pragma once

#include "level/probe.h"

namespace ooze::sprite {

/// Moves a sprite's foot: walking, hopping, falling, or wherever the host puts it. +Y is up. SI units.
class SpriteMover {
public:
    struct Settings {
        double gravity;
        double half_width, height;
        double hop; ///< take-off speed of each hop, m/s
        bool falls;
    };

    SpriteMover(const Settings& settings, dvec3 foot)
        : settings_(settings), foot_(foot), ground_height_(foot.y), is_grounded_(!settings.falls) {}

    void move(dvec3 velocity) { wanted_velocity_ = velocity; }
    void jump(double speed) { jump_speed_ = speed; }
    /// Sets the foot's position. With `glides`, the move counts as velocity in the next step.
    void place(dvec3 foot, bool glides);
    /// Call when the world skips time: only this fraction of the last place() then counts as velocity.
    void scale_glide(double fraction) { glide_ *= fraction; }
    void step(const LevelProbe& probe);
    /// The index in Level::all() of the collider that the sprite stands on, or -1.
    int find_ground(const LevelProbe& probe) const;

    dvec3 foot() const { return foot_; }
    /// The ground under the foot. For a sprite that falls, the height is where it last stood.
    dvec3 ground() const { return {foot_.x, min(ground_height_, foot_.y), foot_.z}; }
    dvec3 velocity() const { return velocity_; }
    dvec3 wanted() const { return wanted_velocity_; }
    bool is_grounded() const { return is_grounded_; }

    void serialize(auto& archive) {
        archive("gravity", settings_.gravity);
        archive("half_width", settings_.half_width);
        archive("height", settings_.height);
        archive("hop", settings_.hop);
        archive("falls", settings_.falls);
        archive("foot", foot_);
        archive("velocity", velocity_);
        archive("wanted_velocity", wanted_velocity_);
        archive("glide", glide_);
        archive("ground_height", ground_height_);
        archive("rise", vertical_speed_);
        archive("jump_speed", jump_speed_);
        archive("is_grounded", is_grounded_);
        archive("steps_grounded", steps_grounded_);
    }

private:
    void take_off();
    /// The displacement from walking in this step; zero at a wall or between hops.
    dvec3 stride(const LevelProbe& probe) const;
    /// Applies gravity for a step, and stops the sprite at the ground or a ceiling.
    void fall(const LevelProbe& probe);

    Settings settings_;
    dvec3 foot_, velocity_{0}, wanted_velocity_{0}, glide_{0};
    double ground_height_, vertical_speed_ = 0, jump_speed_ = 0;
    bool is_grounded_;
    int steps_grounded_ = 0;
};

} // namespace ooze::sprite
