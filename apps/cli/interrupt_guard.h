#pragma once

#include <csignal>

namespace cli {

/// While an InterruptGuard exists, Ctrl-C or SIGTERM only sets a flag, so that no file is left half written. A second
/// signal ends the program at once.
class InterruptGuard {
public:
    InterruptGuard() { set_handler(on_signal); }
    InterruptGuard(const InterruptGuard&) = delete;
    InterruptGuard& operator=(const InterruptGuard&) = delete;
    ~InterruptGuard() { set_handler(SIG_DFL); }

    bool is_requested() const { return is_requested_ != 0; }

private:
    static void set_handler(void (*handler)(int)) {
        std::signal(SIGINT, handler);
        std::signal(SIGTERM, handler);
    }
    static void on_signal(int /*signal*/) {
        is_requested_ = 1;
        set_handler(SIG_DFL);
    }

    static inline volatile std::sig_atomic_t is_requested_ = 0;
};

} // namespace cli
