#pragma once

#include <algorithm>
#include <utility>

#include "stage/run/simulation.h"

namespace playground {

/// Turns the time of frames into a simulation's ticks.
class Clock {
public:
    bool is_paused = false;
    double speed = 1;

    void take_one_step() {
        is_paused = true;
        ++single_steps_;
    }

    /// Time beyond `most_steps` is dropped, so that a slow frame cannot ask for a slower one.
    int ticks_for(double seconds, int most_steps, int ticks_ahead) {
        constexpr int kTicks = stage::Simulation::kTicks;
        if (is_paused) return single_steps_ == 0 ? 0 : ticks_ahead + std::exchange(single_steps_, 0) * kTicks;
        const double steps = std::min(seconds * speed / OOZE_STEP_SECONDS, double(most_steps));
        owed_ += steps * kTicks;
        // Whole steps wherever they are smooth enough, since those give just what `ooze run` gives.
        const int ticks = steps > 0.8
                              ? ticks_ahead + kTicks * std::max(int(std::lround((owed_ - ticks_ahead) / kTicks)), 0)
                              : std::max(int(owed_), 0);
        owed_ -= ticks;
        return ticks;
    }

private:
    double owed_ = 0; ///< ticks
    int single_steps_ = 0;
};

} // namespace playground
