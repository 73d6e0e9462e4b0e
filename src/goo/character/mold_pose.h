#pragma once

#include "goo/character/molds.h"

namespace ooze {

/// The pose of one body's skinned mold. The balls follow the host's bones with a slight lag, so any rate of posing, and
/// any jump in the pose, moves them smoothly. Lengths are in radii, about the posed centroid.
class MoldPose {
public:
    /// Starts in the mold's rest pose. `mold` must have balls.
    explicit MoldPose(const Mold& mold);
    MoldPose() = default;

    const Mold* mold() const { return mold_; }
    /// The new mold must equal the old one.
    void change_mold(const Mold& mold) { mold_ = &mold; }
    /// `matrices` has 16 numbers for each bone. Throws for a matrix that is not finite, and then changes nothing.
    void set(std::span<const float> matrices);
    /// `max_speed` is in radii per second.
    void advance(float max_speed);

    /// Radii per second.
    float top_speed() const { return top_speed_; }
    float reach() const { return reach_; }
    /// From the centroid down to the lowest point.
    float stance() const { return stance_; }
    float mean_radius() const;
    void append_balls(Vector<PosedBall>& posed) const;
    /// Carries a point of the mold at rest, and its normal, with the ball that is nearest.
    SocketPose carried(SocketPose rest) const;
    /// The map from the rest pose to this one, at one ball.
    glm::mat4x3 transform_at(size_t ball) const;

    void serialize(Archive& archive, const MoldLibrary& molds);

private:
    struct Ball {
        vec3 center, target, velocity;
        std::array<vec3, 3> axes, target_axes;

        void serialize(auto& archive) {
            archive("center", center);
            archive("target", target);
            archive("velocity", velocity);
            archive("axes", axes);
            archive("target_axes", target_axes);
        }
    };

    void measure();

    const Mold* mold_ = nullptr;
    Vector<Ball> balls_;
    float top_speed_ = 0, reach_ = 0, stance_ = 0;
};

} // namespace ooze
