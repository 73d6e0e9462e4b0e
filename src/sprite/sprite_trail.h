#pragma once

#include "core/containers.h"
#include "core/math.h"

namespace ooze::sprite {

/// A straight segment of a sprite's trail, along which its foot slid.
struct TrailSegment {
    dvec3 start, end;
    int start_step, end_step;
    double distance = 0; ///< metres along the trail at `start`, from an arbitrary zero

    void serialize(auto& archive) {
        archive("start", start);
        archive("end", end);
        archive("start_step", start_step);
        archive("end_step", end_step);
        archive("distance", distance);
    }
};

/// A trail, oldest first.
class SpriteTrail {
public:
    /// `slack` is the distance in metres by which the trail may cut a corner.
    SpriteTrail(double seconds, double slack) : lifetime_steps_(seconds / OOZE_STEP_SECONDS), slack_(slack) {}

    void step(dvec3 foot, bool touches);

    const Deque<TrailSegment>& all() const { return segments_; }
    /// Falls linearly from 1, when a part of the trail is laid, through 0, when it has dried.
    float freshness_at(int step) const { return float(1 - (step_count_ - step) / lifetime_steps_); }
    void serialize(auto& archive) {
        archive("life_steps", lifetime_steps_);
        archive("slack", slack_);
        archive("steps", step_count_);
        archive("stride", stride_);
        archive.streams("segments", segments_);
    }

private:
    double lifetime_steps_; ///< lifetime in steps
    double slack_;
    int step_count_ = 0;
    dvec3 stride_{0}; ///< the foot's motion in the first step of the last segment
    Deque<TrailSegment> segments_;
};

} // namespace ooze::sprite
