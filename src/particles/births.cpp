#include "particles/births.h"

namespace ooze::particles {

Births::Births(double rate, double lifetime, bool is_in_steps, bool prewarms)
    : life_(lifetime / OOZE_STEP_SECONDS),
      in_period_(rate * OOZE_STEP_SECONDS),
      steps_(prewarms ? steps_in_life() : 0) {
    constexpr double kLeastInPeriod = 60;
    if (!is_in_steps || rate == 0) return;
    period_ = int(min(std::ceil(kLeastInPeriod / in_period_ - 1e-6), 1e6));
    in_period_ = std::floor(in_period_ * period_ + 1e-6);
}

// Number i is born at step i / rate, and counts from just after that.
int64_t Births::born_by(double step) const { return int64_t(std::ceil(max(step, 0.0) * in_period_ / period_ - 1e-4)); }

int Births::count_from(int steps_ago) const {
    const auto end = double(steps_ - steps_ago);
    return int(max(min(born_by(end), born()) - max(born_by(end - 1), dead()), int64_t(0)));
}

void Births::describe(Flock& flock) const {
    flock.count = count();
    if (flock.count == 0) return;
    const int64_t newest = born() - 1;
    const double behind = double(steps_) * in_period_ - double(newest) * period_; // steps, times in_period_
    flock.newest = uint32_t(newest);
    flock.newest_age = float(behind / in_period_ * OOZE_STEP_SECONDS);
    flock.interval = float(period_ / in_period_ * OOZE_STEP_SECONDS);
    flock.period = period_;
    flock.in_period = int(in_period_);
    flock.phase = int(min(behind, 1e9)) - 1;
}

} // namespace ooze::particles
