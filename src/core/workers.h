#pragma once

#include <hwy/cache_control.h>

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace ooze {

/// The threads that all worlds share. They start when first needed, and end with the last owner, so that the library
/// can be unloaded.
class Workers {
public:
    /// Work that idle workers may join. Each takes a seat, numbered from 1, and calls help() with its number.
    struct Job {
        std::function<void(int)> help;
        uint64_t free_seats = 0;
        std::atomic<int> helpers = 0;
    };

    static std::shared_ptr<Workers> shared();
    /// The processors that this process may run on.
    static int processor_count();

    ~Workers();

    /// Asks up to 63 workers to join a job. A worker that is busy may join late or never.
    void offer(Job& job, int helpers);
    /// Lets no more workers join, and waits until those that did have returned.
    void withdraw(Job& job);

private:
    void work(int number);

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Job*> jobs_; ///< those with free seats
    std::atomic<bool> has_news_ = false;
    bool is_ending_ = false;
    std::vector<std::thread> threads_;
};

/// Yields after a while, in case the thread that is waited for has no core.
void spin_until(const auto& is_done) {
    constexpr int kSpinsBeforeYield = 2000;
    for (int spins = 0; !is_done(); ++spins) {
        if (spins < kSpinsBeforeYield)
            hwy::Pause();
        else
            std::this_thread::yield();
    }
}

} // namespace ooze
