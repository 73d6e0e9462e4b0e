// Trades goo's resolution for speed. Each body has a level of detail (LOD), where 0 is the finest. Each LOD has half
// the particles of the one before, so its cells and substeps are 1.26 times as long.
#pragma once

#include <chrono>

#include "world/bodies/goo_bodies.h"

namespace ooze {

/// Finds how many LODs all goo must drop for a step to fit a time budget.
class StepTimeBudget {
public:
    /// Records the time of one step at lod_bias(). `can_lower` is false if every body is at its coarsest LOD.
    void record(double ms, double budget_ms, bool can_lower);
    int lod_bias() const { return lod_bias_; }

private:
    std::array<double, 15> times_{}; ///< a window of step times in ms, a quarter of a second long
    size_t recorded_count_ = 0;
    int lod_bias_ = 0;
    int spare_windows_ = 0; ///< consecutive windows with time to spare for a finer LOD
};

/// Chooses each goo's LOD from its distance and the time budget, and resamples the goo to match.
class GooLodController {
public:
    GooLodController(GooBodies& goos, const Level& level) : goos_(goos), level_(level) {}

    /// See ooze_world_adapt(). `steps` is the world's step count.
    void adapt(const OozeQualityDef& def, uint64_t steps);
    /// Call before and after the goo's step. If the runner has no timestamps, the pair times a few steps by waiting for
    /// the GPU.
    void before_step();
    void after_step();

private:
    struct LodChoice {
        int lod, coarsest;
        double wanted; ///< the LOD to aim for, at most `coarsest`
    };

    LodChoice choose_lod(int goo, const OozeQualityDef& def) const;
    void record_time(double budget_ms, bool can_lower);
    /// Waits for the GPU. Returns false if the runner refuses.
    bool try_sync();

    GooBodies& goos_;
    const Level& level_;
    StepTimeBudget budget_;
    std::optional<int> steps_until_timing_; ///< empty while timestamps work or no timing is needed
    std::optional<std::chrono::steady_clock::time_point> timing_start_; ///< the start of the step being timed
    double timed_ms_ = 0; ///< the last timed step's duration; 0 once recorded
    std::optional<std::string> timing_failure_;
    uint64_t timed_until_ = 0; ///< steps up to this one were recorded, or ran before the last resampling
};

} // namespace ooze
