// Trades goo's resolution for speed. A body stands on a rung: each has half the particles of the one above, and so
// cells and substeps that are 1.26 times as long.
#pragma once

#include <chrono>

#include "world/bodies/goos.h"

namespace ooze {

/// Finds how many rungs all goo must go down for a step to fit a budget.
class Budget {
public:
    /// Takes one step's time at rungs(). `can_lower` is false if no body has a rung left.
    void note(double ms, double budget_ms, bool can_lower);
    int rungs() const { return rungs_; }

private:
    std::array<double, 15> times_{}; ///< a quarter of a second
    size_t noted_ = 0;
    int rungs_ = 0;
    int roomy_spells_ = 0; ///< in a row, of that length
};

class Quality {
public:
    Quality(Goos& goos, const Level& level) : goos_(goos), level_(level) {}

    /// See ooze_world_adapt(). `steps` is the world's count.
    void adapt(const OozeQualityDef& def, uint64_t steps);
    /// Around the goo's step. If the runner has no timestamps, they time a few steps by waiting for them.
    void before_step();
    void after_step();

private:
    struct Standing {
        int rung, lowest;
        double wanted; ///< no lower than that
    };

    Standing standing_of(int goo, const OozeQualityDef& def) const;
    void note_time(double budget_ms, bool can_lower);
    /// Waits for the GPU. False if the runner refuses.
    bool try_sync();

    Goos& goos_;
    const Level& level_;
    Budget budget_;
    std::optional<int> steps_to_clocking_; ///< none while timestamps serve, or nothing needs them
    std::optional<std::chrono::steady_clock::time_point> clocking_; ///< when the step that is being clocked began
    double clocked_ms_ = 0;                                         ///< 0 once it has been noted
    std::optional<std::string> clocking_failure_;
    uint64_t timed_until_ = 0; ///< steps up to this one have been noted, or ran before the last change
};

} // namespace ooze
