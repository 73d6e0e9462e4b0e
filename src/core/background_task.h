#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace ooze {

/// Runs one piece of work at a time on a thread of its own, which starts when first needed.
class BackgroundTask {
public:
    ~BackgroundTask();

    /// Waits for the work before.
    void start(std::function<void()> work);
    bool is_done();
    void wait() {
        if (is_started_) join();
    }
    /// Waits, and throws the first exception of any work since the last call.
    void finish();

private:
    void join();
    void serve();

    bool is_started_ = false; ///< only the owner's thread uses this
    std::mutex mutex_;
    std::condition_variable changed_;
    std::function<void()> work_; ///< empty once it is done
    std::exception_ptr failure_;
    bool is_ending_ = false;
    std::thread thread_;
};

} // namespace ooze
