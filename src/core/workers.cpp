#include "core/workers.h"

#include <algorithm>
#include <bit>
#include <chrono>

#ifdef __linux__
#include <sched.h>
#endif

namespace ooze {

std::shared_ptr<Workers> Workers::shared() {
    static std::mutex mutex;
    static std::weak_ptr<Workers> known;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<Workers> workers = known.lock();
    if (!workers) known = workers = std::make_shared<Workers>();
    return workers;
}

int Workers::processor_count() {
#ifdef __linux__
    if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    return std::max(int(std::thread::hardware_concurrency()), 1);
}

Workers::~Workers() {
    {
        const std::scoped_lock lock(mutex_);
        has_news_ = is_ending_ = true;
    }
    changed_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

void Workers::offer(Job& job, int helpers) {
    {
        const std::scoped_lock lock(mutex_);
        while (int(threads_.size()) < helpers) threads_.emplace_back(&Workers::work, this, int(threads_.size()) + 1);
        job.free_seats = (uint64_t(2) << helpers) - 2;
        jobs_.push_back(&job);
        has_news_ = true;
    }
    changed_.notify_all();
}

void Workers::withdraw(Job& job) {
    {
        const std::scoped_lock lock(mutex_);
        std::erase(jobs_, &job);
        has_news_ = !jobs_.empty();
    }
    spin_until([&] { return job.helpers.load(std::memory_order_acquire) == 0; });
}

void Workers::work(int number) {
    // A step's loops follow each other closely, and waking a thread takes longer than many of them.
    constexpr std::chrono::microseconds kSpinBeforeSleep(100);
    for (;;) {
        const auto deadline = std::chrono::steady_clock::now() + kSpinBeforeSleep;
        spin_until(
            [&] { return has_news_.load(std::memory_order_relaxed) || std::chrono::steady_clock::now() > deadline; });
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return has_news_.load(); });
        if (is_ending_) return;
        // The same seat every time keeps the same data in this core's cache.
        Job& job = *jobs_.front();
        const int seat = (job.free_seats >> number & 1) != 0 ? number : std::countr_zero(job.free_seats);
        job.free_seats &= ~(uint64_t(1) << seat);
        if (job.free_seats == 0) jobs_.erase(jobs_.begin());
        has_news_ = !jobs_.empty();
        ++job.helpers;
        lock.unlock();
        job.help(seat);
        job.helpers.fetch_sub(1, std::memory_order_release);
    }
}

} // namespace ooze
