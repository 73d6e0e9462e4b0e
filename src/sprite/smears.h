#pragma once

#include "core/containers.h"
#include "core/math.h"

namespace ooze::sprite {

/// A straight piece of a sprite's trail, along which its foot slid.
struct Smear {
    dvec3 start, end;
    int start_step, end_step;
    double distance = 0; ///< metres along the trail at its start, from anywhere

    void serialize(auto& archive) { archive(start, end, start_step, end_step, distance); }
};

/// A trail, oldest first.
class Smears {
public:
    /// `slack` is the metres by which it may cut a corner.
    Smears(double seconds, double slack) : life_(seconds / OOZE_STEP_SECONDS), slack_(slack) {}

    void step(dvec3 foot, bool touches);

    const Deque<Smear>& all() const { return smears_; }
    /// 1 when it is laid, and falling evenly through 0, when it has dried.
    float freshness_at(int step) const { return float(1 - (steps_ - step) / life_); }
    void serialize(auto& archive) { archive(life_, slack_, steps_, stride_, smears_); }

private:
    double life_; ///< steps
    double slack_;
    int steps_ = 0;
    dvec3 stride_{0}; ///< the last one's first
    Deque<Smear> smears_;
};

} // namespace ooze::sprite
