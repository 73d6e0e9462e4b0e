#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace ooze::crawl {

/// The work that navigation may still do in a step. Costs are nanoseconds on a desktop core, but they are estimated
/// from counts and never read from a clock, so the same input always gives the same result.
class WorkBudget {
public:
    explicit WorkBudget(int64_t nanoseconds) : left_(nanoseconds) {}
    static WorkBudget unlimited() { return WorkBudget(std::numeric_limits<int64_t>::max() / 2); }

    int64_t left() const { return left_; }
    bool is_spent() const { return left_ <= 0; }
    template <class Number>
    void spend(Number nanoseconds) {
        left_ -= int64_t(nanoseconds);
    }

    /// Calls work() with a budget of at most `nanoseconds`, and deducts what the work spent.
    template <class Work>
    void spend_up_to(int64_t nanoseconds, const Work& work) {
        const int64_t lent = std::min(left_, nanoseconds);
        WorkBudget part(lent);
        work(part);
        left_ -= lent - part.left_;
    }

private:
    int64_t left_;
};

} // namespace ooze::crawl
