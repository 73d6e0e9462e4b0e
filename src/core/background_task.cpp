#include "core/background_task.h"

#include <utility>

namespace ooze {

BackgroundTask::~BackgroundTask() {
    if (!thread_.joinable()) return;
    {
        const std::scoped_lock lock(mutex_);
        is_ending_ = true;
    }
    changed_.notify_all();
    thread_.join();
}

void BackgroundTask::start(std::function<void()> work) {
    wait();
    if (!thread_.joinable()) thread_ = std::thread(&BackgroundTask::serve, this);
    {
        const std::scoped_lock lock(mutex_);
        work_ = std::move(work);
    }
    is_started_ = true;
    changed_.notify_all();
}

bool BackgroundTask::is_done() {
    const std::scoped_lock lock(mutex_);
    return !work_;
}

void BackgroundTask::join() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !work_; });
    is_started_ = false;
}

void BackgroundTask::finish() {
    wait();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void BackgroundTask::serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
        changed_.wait(lock, [&] { return work_ || is_ending_; });
        if (!work_) return;
        lock.unlock();
        try {
            work_();
        } catch (...) {
            if (!failure_) failure_ = std::current_exception();
        }
        lock.lock();
        work_ = nullptr;
        changed_.notify_all();
    }
}

} // namespace ooze
