#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <utility>

namespace godot {

enum class Cost {
    kPlugin,  ///< keeping Godot's scene and the library's world in step
    kRunner,  ///< handing commands to Godot's device
    kLibrary, ///< which includes goo on the CPU
    kWaiting, ///< for the GPU
    kScripts, ///< that answer signals
    kCount
};

/// Charges a thread's time to one cost, but for the time that is charged to others within it.
class Charge {
public:
    explicit Charge(Cost cost) : outer_(switch_to(cost)) {}
    Charge(const Charge&) = delete;
    Charge& operator=(const Charge&) = delete;
    ~Charge() { switch_to(outer_); }

    /// Since the plugin was loaded.
    static double milliseconds(Cost cost) { return 1e-6 * double(nanoseconds_[size_t(cost)]); }

private:
    using Clock = std::chrono::steady_clock;

    static Cost switch_to(Cost next) {
        thread_local Cost current = Cost::kCount;
        thread_local Clock::time_point since;
        const Clock::time_point now = Clock::now();
        if (current != Cost::kCount) nanoseconds_[size_t(current)] += std::chrono::nanoseconds(now - since).count();
        since = now;
        return std::exchange(current, next);
    }

    static inline std::array<std::atomic<int64_t>, size_t(Cost::kCount)> nanoseconds_;
    Cost outer_;
};

} // namespace godot
