#pragma once

#include <algorithm>
#include <utility>

#include "stage/run/simulation.h"

namespace playground {

/// Converts frame time into simulation ticks. A tick is 1/64 of a step, so that slow motion can be smooth.
class TickClock {
public:
    bool is_paused = false;
    double speed = 1;

    void take_one_step() {
        is_paused = true;
        ++single_steps_;
    }

    /// The ticks to advance in a frame of `seconds`. `ticks_ahead` is the ticks that remain of the last step. Time
    /// beyond `max_steps` is dropped, so that a slow frame cannot cause a slower one.
    int ticks_for(double seconds, int max_steps, int ticks_ahead) {
        constexpr int kTicks = stage::Simulation::kTicks;
        if (is_paused) return single_steps_ == 0 ? 0 : ticks_ahead + std::exchange(single_steps_, 0) * kTicks;
        const double steps = std::min(seconds * speed / OOZE_STEP_SECONDS, double(max_steps));
        pending_ticks_ += steps * kTicks;
        // Take whole steps whenever that is smooth enough, since whole steps give exactly the results of `ooze run`.
        const int ticks =
            steps > 0.8 ? ticks_ahead + kTicks * std::max(int(std::lround((pending_ticks_ - ticks_ahead) / kTicks)), 0)
                        : std::max(int(pending_ticks_), 0);
        pending_ticks_ -= ticks;
        return ticks;
    }

private:
    double pending_ticks_ = 0; ///< ticks not yet simulated
    int single_steps_ = 0;
};

} // namespace playground
