#pragma once

#include "core/containers.h"
#include "core/profile.h"
#include "gpu/queue.h"

namespace ooze::gpu {

/// Times passes on the GPU while enabled, and sums the times until take() is called.
class PassTimer {
public:
    explicit PassTimer(Queue& queue) : queue_(queue) {}
    ~PassTimer() { forget(); }
    PassTimer(const PassTimer&) = delete;
    PassTimer& operator=(const PassTimer&) = delete;

    void set_on(bool on) { is_on_ = on; }

    /// Starts timing `pass`, and ends the previous pass.
    void start(const char* pass) {
        if (is_on_) marks_.push_back({pass, queue_.time()});
    }

    void stop() {
        constexpr size_t kMaxMarks = 4096; // bounds memory for a host that never calls take()
        start(nullptr);
        // Collect only the older half: the newest marks may be in a command buffer that the host has yet to submit.
        if (marks_.size() > kMaxMarks) collect(kMaxMarks / 2);
    }

    /// Drops the timestamps that have not been collected.
    void forget() {
        for (const Mark& mark : std::exchange(marks_, {})) queue_.destroy(mark.time);
        running_ = nullptr;
    }

    /// Returns the summed times and resets them. Waits for the GPU.
    const Profile& take() {
        collect(marks_.size());
        return taken_ = std::exchange(sums_, {});
    }

private:
    struct Mark {
        const char* pass;
        Id time;
    };

    void collect(size_t oldest) {
        for (; oldest > 0; --oldest, marks_.pop_front()) {
            const uint64_t now = queue_.read_time(marks_.front().time);
            if (running_ != nullptr) sums_.add(running_, double(now - since_) * 1e-6);
            running_ = marks_.front().pass;
            since_ = now;
        }
    }

    Queue& queue_;
    bool is_on_ = false;
    Deque<Mark> marks_;
    const char* running_ = nullptr; ///< the pass of the last mark that was collected
    uint64_t since_ = 0;
    Profile sums_, taken_;
};

} // namespace ooze::gpu
