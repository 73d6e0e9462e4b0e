#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <utility>

namespace godot {

enum class TimeCategory {
    kPlugin,  ///< keeping Godot's scene and the library's world in step
    kRunner,  ///< handing commands to Godot's device
    kLibrary, ///< inside the library, including goo on the CPU
    kWaiting, ///< waiting for the GPU
    kScripts, ///< signal handlers
    kCount
};

/// Adds the time that a thread spends in a scope to one category, except the time in nested timers.
class CategoryTimer {
public:
    explicit CategoryTimer(TimeCategory category) : outer_(switch_to(category)) {}
    CategoryTimer(const CategoryTimer&) = delete;
    CategoryTimer& operator=(const CategoryTimer&) = delete;
    ~CategoryTimer() { switch_to(outer_); }

    /// Total time in a category since the plugin was loaded.
    static double milliseconds(TimeCategory category) { return 1e-6 * double(nanoseconds_[size_t(category)]); }

private:
    using Clock = std::chrono::steady_clock;

    static TimeCategory switch_to(TimeCategory next) {
        thread_local TimeCategory current = TimeCategory::kCount;
        thread_local Clock::time_point since;
        const Clock::time_point now = Clock::now();
        if (current != TimeCategory::kCount)
            nanoseconds_[size_t(current)] += std::chrono::nanoseconds(now - since).count();
        since = now;
        return std::exchange(current, next);
    }

    static inline std::array<std::atomic<int64_t>, size_t(TimeCategory::kCount)> nanoseconds_;
    TimeCategory outer_;
};

} // namespace godot
