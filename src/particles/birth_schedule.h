#pragma once

#include <optional>

#include "particles/particle_types.h"

namespace ooze::particles {

/// When an emitter's particles are born. The stream is even, so any moment can be evaluated directly.
class BirthSchedule {
public:
    /// A rate that `is_in_steps` is rounded, by under 2%, to a whole number of births in a whole number of steps.
    BirthSchedule(double rate, double lifetime, bool is_in_steps, bool prewarms);

    void step() { ++steps_; }
    void stop() { last_step_ = last_step_.value_or(steps_); }

    /// The number of particles that are alive now.
    int count() const { return int(max(born() - dead(), int64_t(0))); }
    /// The number of live particles that were born `steps_ago` steps ago.
    int count_from(int steps_ago) const;
    /// Fills in the range of live particles, and their ages.
    void describe(EmitterState& emitter_state) const;
    /// The greatest number of births in one step.
    int max_per_step() const { return int(std::ceil(min(births_per_period_ / period_, 1e9))); }
    /// The number of steps that one particle's life may overlap.
    int steps_in_life() const { return int(std::ceil(life_)) + 1; }
    void serialize(auto& archive) {
        archive("life_steps", life_);
        archive("period", period_);
        archive("births_in_period", births_per_period_);
        archive("steps", steps_);
        archive("last_step", last_step_);
        archive.expect(period_ > 0 && life_ >= 0 && births_per_period_ >= 0);
    }

private:
    int64_t born_by(double step) const;
    int64_t born() const { return born_by(double(last_step_.value_or(steps_))); }
    int64_t dead() const { return born_by(double(steps_) - life_); }

    double life_; ///< lifetime in steps
    int period_ = 1;
    double births_per_period_;
    int64_t steps_;
    std::optional<int64_t> last_step_;
};

} // namespace ooze::particles
