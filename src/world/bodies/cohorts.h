#pragma once

#include <algorithm>
#include <span>

#include "core/archive.h"
#include "core/containers.h"

namespace ooze {

/// The ages of a goo's particles, which are in the order of their birth.
class Cohorts {
public:
    /// Call once in each step. Particles beyond those that are known are new. Returns how many of the first particles
    /// are older than `lifetime` steps.
    int age(int particles, uint64_t step, double lifetime) {
        for (Cohort& cohort : cohorts_) cohort.end = std::min(cohort.end, particles);
        if (particles > (cohorts_.empty() ? 0 : cohorts_.back().end)) cohorts_.push_back({step, particles});
        int expired = 0;
        for (auto at = cohorts_.begin(); at != cohorts_.end() && double(step - at->step) >= lifetime; ++at)
            expired = at->end;
        return expired;
    }

    /// `kept` are the particles that remain, in rising order.
    void keep(std::span<const int> kept) {
        for (Cohort& cohort : cohorts_) cohort.end = int(std::ranges::lower_bound(kept, cohort.end) - kept.begin());
        std::erase_if(cohorts_, [](const Cohort& cohort) { return cohort.end == 0; });
        const auto end_alike = [](const Cohort& a, const Cohort& b) { return a.end == b.end; };
        cohorts_.erase(std::unique(cohorts_.begin(), cohorts_.end(), end_alike), cohorts_.end());
    }

    void serialize(Archive& archive) {
        archive.streams("cohorts", cohorts_);
        archive.expect(std::ranges::all_of(cohorts_, [](const Cohort& cohort) { return cohort.end >= 0; }));
    }

private:
    struct Cohort {
        uint64_t step;
        int end; ///< one past its last particle

        void serialize(auto& archive) {
            archive("step", step);
            archive("end", end);
        }
    };

    Vector<Cohort> cohorts_;
};

} // namespace ooze
