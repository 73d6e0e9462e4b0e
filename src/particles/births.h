#pragma once

#include <optional>

#include "particles/particle_types.h"

namespace ooze::particles {

/// When an emitter's particles are born. It is an even stream, so any moment can be found at once.
class Births {
public:
    /// A rate that `is_in_steps` is rounded, by under 2%, to a whole number of births in a whole number of steps.
    Births(double rate, double lifetime, bool is_in_steps, bool prewarms);

    void step() { ++steps_; }
    void stop() { last_step_ = last_step_.value_or(steps_); }

    /// Alive now.
    int count() const { return int(max(born() - dead(), int64_t(0))); }
    /// Of those, the ones that were born in one step.
    int count_from(int steps_ago) const;
    /// Fills in which are alive, and their ages.
    void describe(Flock& flock) const;
    /// In one step, at most.
    int most_in_step() const { return int(std::ceil(min(in_period_ / period_, 1e9))); }
    /// That a life may touch.
    int steps_in_life() const { return int(std::ceil(life_)) + 1; }
    void serialize(auto& archive) { archive(life_, period_, in_period_, steps_, last_step_); }

private:
    int64_t born_by(double step) const;
    int64_t born() const { return born_by(double(last_step_.value_or(steps_))); }
    int64_t dead() const { return born_by(double(steps_) - life_); }

    double life_; ///< steps
    int period_ = 1;
    double in_period_;
    int64_t steps_;
    std::optional<int64_t> last_step_;
};

} // namespace ooze::particles
