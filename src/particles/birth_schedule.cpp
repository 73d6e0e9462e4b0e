#include "particles/birth_schedule.h"

namespace ooze::particles {

BirthSchedule::BirthSchedule(double rate, double lifetime, bool is_in_steps, bool prewarms)
    : life_(lifetime / OOZE_STEP_SECONDS),
      births_per_period_(rate * OOZE_STEP_SECONDS),
      steps_(prewarms ? steps_in_life() : 0) {
    constexpr double kMinBirthsPerPeriod = 60;
    if (!is_in_steps || rate == 0) return;
    period_ = int(min(std::ceil(kMinBirthsPerPeriod / births_per_period_ - 1e-6), 1e6));
    births_per_period_ = std::floor(births_per_period_ * period_ + 1e-6);
}

// Particle i is born at step i / rate, and is alive from just after that moment.
int64_t BirthSchedule::born_by(double step) const {
    return int64_t(std::ceil(max(step, 0.0) * births_per_period_ / period_ - 1e-4));
}

int BirthSchedule::count_from(int steps_ago) const {
    const auto end = double(steps_ - steps_ago);
    return int(max(min(born_by(end), born()) - max(born_by(end - 1), dead()), int64_t(0)));
}

void BirthSchedule::describe(EmitterState& emitter_state) const {
    emitter_state.count = count();
    if (emitter_state.count == 0) return;
    const int64_t newest = born() - 1;
    const double behind = double(steps_) * births_per_period_ - double(newest) * period_; // steps, times in_period_
    emitter_state.newest = uint32_t(newest);
    emitter_state.newest_age = float(behind / births_per_period_ * OOZE_STEP_SECONDS);
    emitter_state.interval = float(period_ / births_per_period_ * OOZE_STEP_SECONDS);
    emitter_state.period = period_;
    emitter_state.births_per_period = int(births_per_period_);
    emitter_state.phase = int(min(behind, 1e9)) - 1;
}

} // namespace ooze::particles
