#pragma once

#include <ooze/ooze.h>

#include <chrono>
#include <string_view>
#include <utility>

#include "core/containers.h"

namespace ooze {

/// Milliseconds by pass, in the order in which the passes first ran.
class Profile {
public:
    void add(const char* name, double ms) {
        for (OozePassTime& pass : passes_) {
            if (std::string_view(pass.name) != name) continue;
            pass.ms += ms;
            return;
        }
        passes_.push_back({name, ms});
    }
    void clear() { passes_.clear(); }
    const Vector<OozePassTime>& passes() const { return passes_; }

private:
    Vector<OozePassTime> passes_;
};

class Stopwatch {
public:
    /// Milliseconds since the last lap, or since the start.
    double lap() {
        const auto before = std::exchange(last_, Clock::now());
        return std::chrono::duration<double, std::milli>(last_ - before).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point last_ = Clock::now();
};

} // namespace ooze
