#include "world/bodies/quality.h"

#include <algorithm>

namespace ooze {
namespace {

constexpr double kRungCost = 2.52;       // twice the particles, and 2^(1/3) times the substeps
constexpr double kLeastParticles = 1000; // fewer do not hold a face
constexpr double kLeeway = 0.75;         // rungs; over a half, so that a body near a boundary does not flicker
constexpr int kParticlesInOneCall = 20'000;

} // namespace

void Budget::note(double ms, double budget_ms, bool can_lower) {
    constexpr int kPatience = 4;
    times_[noted_++] = ms;
    if (noted_ < times_.size()) return;
    noted_ = 0;
    std::ranges::sort(times_);
    const double median = times_[times_.size() / 2];
    roomy_spells_ = median * kRungCost < 0.9 * budget_ms ? roomy_spells_ + 1 : 0;
    if (median > budget_ms && can_lower) ++rungs_;
    if (roomy_spells_ >= kPatience && rungs_ > 0) {
        --rungs_;
        roomy_spells_ = 0;
    }
}

Quality::Standing Quality::standing_of(int goo, const OozeQualityDef& def) const {
    const int rung = int(std::round(3 * std::log2(goos_[goo].body.cell_size / goos_.full_cell_size(goo))));
    const int lowest = max(rung + int(std::floor(std::log2(goos_[goo].particles / kLeastParticles))), 0);
    const double away = distance(goos_.solver().settled_motion(goo).center, load3(def.viewer));
    const double for_distance = def.detail_distance > 0 ? 3 * std::log2(max(away / def.detail_distance, 1.0)) : 0;
    return {rung, lowest, min(for_distance - std::log2(def.quality) + budget_.rungs(), double(lowest))};
}

void Quality::adapt(const OozeQualityDef& def, uint64_t steps) {
    if (def.budget_ms == 0) {
        budget_ = {};
        steps_to_clocking_.reset();
    }
    const GooSolver& solver = goos_.solver();
    int resampled = 0;
    bool can_lower = false;
    for (int goo = 0; goo < goos_.count() && resampled < kParticlesInOneCall; ++goo) {
        const auto [rung, lowest, wanted] = standing_of(goo, def);
        // A sleeper costs nothing, and would be woken.
        if (solver.is_asleep(goo) && wanted > rung) continue;
        can_lower = can_lower || rung < lowest;
        if (abs(wanted - rung) <= kLeeway) continue;
        const int before = goos_[goo].particles;
        if (goos_.resample(goo, goos_.full_cell_size(goo) * std::exp2(std::round(wanted) / 3), level_))
            resampled += max(before, goos_[goo].particles);
    }
    if (resampled > 0) timed_until_ = steps + solver.latency();
    if (def.budget_ms == 0 || steps <= timed_until_) return;
    timed_until_ = steps;
    note_time(def.budget_ms, can_lower);
}

void Quality::note_time(double budget_ms, bool can_lower) {
    constexpr int kClockedWeight = 5; // in steps, so that three waits settle a question
    const SolverReport& report = goos_.solver().report();
    if (report.step_ms > 0) return budget_.note(report.step_ms, budget_ms, can_lower);
    if (report.lacks_timestamps && !steps_to_clocking_) steps_to_clocking_ = 0;
    if (const auto failure = std::exchange(clocking_failure_, {})) {
        throw Error(
            OOZE_GPU_ERROR,
            "budget_ms cannot be kept: the runner gives no timestamps, and would not wait for a step: " + *failure,
            "budget_ms");
    }
    const double ms = std::exchange(clocked_ms_, 0);
    for (int i = 0; ms > 0 && i < kClockedWeight; ++i) budget_.note(ms, budget_ms, can_lower);
}

bool Quality::try_sync() try {
    goos_.solver().sync();
    return true;
} catch (const Error& error) {
    clocking_failure_ = error.what();
    return false;
}

void Quality::before_step() {
    constexpr int kStepsBetweenWaits = 10;
    clocking_.reset();
    if (!steps_to_clocking_ || --*steps_to_clocking_ > 0) return;
    steps_to_clocking_ = kStepsBetweenWaits;
    if (try_sync()) clocking_ = std::chrono::steady_clock::now();
}

void Quality::after_step() {
    if (clocking_ && goos_.solver().report().substeps > 0 && try_sync())
        clocked_ms_ = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - *clocking_).count();
}

} // namespace ooze
