#include "world/bodies/goo_lod.h"

#include <algorithm>

namespace ooze {
namespace {

constexpr double kLodCostRatio = 2.52;    // twice the particles, and 2^(1/3) times the substeps
constexpr double kMinLodParticles = 1000; // fewer particles cannot hold a face
constexpr double kHysteresis = 0.75;      // LODs; over a half, so that a body near a boundary does not flicker
constexpr int kParticlesInOneCall = 20'000;

} // namespace

void StepTimeBudget::record(double ms, double budget_ms, bool can_lower) {
    constexpr int kSpareWindowsToRefine = 4;
    times_[recorded_count_++] = ms;
    if (recorded_count_ < times_.size()) return;
    recorded_count_ = 0;
    std::ranges::sort(times_);
    const double median = times_[times_.size() / 2];
    spare_windows_ = median * kLodCostRatio < 0.9 * budget_ms ? spare_windows_ + 1 : 0;
    if (median > budget_ms && can_lower) ++lod_bias_;
    if (spare_windows_ >= kSpareWindowsToRefine && lod_bias_ > 0) {
        --lod_bias_;
        spare_windows_ = 0;
    }
}

GooLodController::LodChoice GooLodController::choose_lod(int goo, const OozeQualityDef& def) const {
    const int lod = int(std::round(3 * std::log2(goos_[goo].body.cell_size / goos_.full_cell_size(goo))));
    const int coarsest = max(lod + int(std::floor(std::log2(goos_[goo].particles / kMinLodParticles))), 0);
    const double away = distance(goos_.solver().settled_motion(goo).center, load3(def.viewer));
    const double for_distance = def.detail_distance > 0 ? 3 * std::log2(max(away / def.detail_distance, 1.0)) : 0;
    return {lod, coarsest, min(for_distance - std::log2(def.quality) + budget_.lod_bias(), double(coarsest))};
}

void GooLodController::adapt(const OozeQualityDef& def, uint64_t steps) {
    if (def.budget_ms == 0) {
        budget_ = {};
        steps_until_timing_.reset();
    }
    const GooSolver& solver = goos_.solver();
    int resampled = 0;
    bool can_lower = false;
    for (int goo = 0; goo < goos_.count() && resampled < kParticlesInOneCall; ++goo) {
        if (goos_[goo].particles == 0) continue;
        const auto [lod, coarsest, wanted] = choose_lod(goo, def);
        // A sleeping body costs nothing, and resampling would wake it.
        if (solver.is_asleep(goo) && wanted > lod) continue;
        can_lower = can_lower || lod < coarsest;
        if (abs(wanted - lod) <= kHysteresis) continue;
        const int before = goos_[goo].particles;
        if (goos_.resample(goo, goos_.full_cell_size(goo) * std::exp2(std::round(wanted) / 3), level_))
            resampled += max(before, goos_[goo].particles);
    }
    if (resampled > 0) timed_until_ = steps + solver.latency();
    if (def.budget_ms == 0 || steps <= timed_until_) return;
    timed_until_ = steps;
    record_time(def.budget_ms, can_lower);
}

void GooLodController::record_time(double budget_ms, bool can_lower) {
    constexpr int kTimedStepWeight = 5; // steps that one timing counts for, so three timings fill a window
    const SolverReport& report = goos_.solver().report();
    if (report.step_ms > 0) return budget_.record(report.step_ms, budget_ms, can_lower);
    if (report.lacks_timestamps && !steps_until_timing_) steps_until_timing_ = 0;
    if (const auto failure = std::exchange(timing_failure_, {})) {
        throw Error(
            OOZE_GPU_ERROR,
            "budget_ms cannot be kept: the runner gives no timestamps, and would not wait for a step: " + *failure,
            "budget_ms");
    }
    const double ms = std::exchange(timed_ms_, 0);
    for (int i = 0; ms > 0 && i < kTimedStepWeight; ++i) budget_.record(ms, budget_ms, can_lower);
}

bool GooLodController::try_sync() try {
    goos_.solver().sync();
    return true;
} catch (const Error& error) {
    timing_failure_ = error.what();
    return false;
}

void GooLodController::before_step() {
    constexpr int kStepsBetweenWaits = 10;
    timing_start_.reset();
    if (!steps_until_timing_ || --*steps_until_timing_ > 0) return;
    steps_until_timing_ = kStepsBetweenWaits;
    if (try_sync()) timing_start_ = std::chrono::steady_clock::now();
}

void GooLodController::after_step() {
    if (timing_start_ && goos_.solver().report().substeps > 0 && try_sync())
        timed_ms_ =
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - *timing_start_).count();
}

} // namespace ooze
