#pragma once

#include "core/profile.h"
#include "gpu/queue.h"

namespace ooze::gpu {

/// Times passes on the GPU while it is on, and adds them up until they are taken.
class PassTimer {
public:
    explicit PassTimer(Queue& queue) : queue_(queue) {}
    ~PassTimer() { forget(); }
    PassTimer(const PassTimer&) = delete;
    PassTimer& operator=(const PassTimer&) = delete;

    void set_on(bool on) { is_on_ = on; }

    /// Ends the pass before it.
    void start(const char* pass) {
        if (is_on_) marks_.push_back({pass, queue_.time()});
    }

    void stop() {
        constexpr size_t kMaxMarks = 4096; // for a host that never takes them
        start(nullptr);
        if (marks_.size() > kMaxMarks) collect();
    }

    /// Drops the times that have not been waited for.
    void forget() {
        for (const Mark& mark : std::exchange(marks_, {})) queue_.destroy(mark.time);
    }

    /// Waits for the GPU.
    const Profile& take() {
        collect();
        return taken_ = std::exchange(sums_, {});
    }

private:
    struct Mark {
        const char* pass;
        Id time;
    };

    void collect() {
        const char* running = nullptr;
        uint64_t since = 0;
        for (const Mark& mark : std::exchange(marks_, {})) {
            const uint64_t now = queue_.read_time(mark.time);
            if (running != nullptr) sums_.add(running, double(now - since) * 1e-6);
            running = mark.pass, since = now;
        }
    }

    Queue& queue_;
    bool is_on_ = false;
    std::vector<Mark> marks_;
    Profile sums_, taken_;
};

} // namespace ooze::gpu
