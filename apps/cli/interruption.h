#pragma once

#include <csignal>

namespace cli {

/// While one lasts, Ctrl-C or a request to end only asks, so that no file is left half written. A second one ends the
/// program at once.
class Interruption {
public:
    Interruption() { handle_with(ask); }
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;
    ~Interruption() { handle_with(SIG_DFL); }

    bool is_asked() const { return is_asked_ != 0; }

private:
    static void handle_with(void (*handler)(int)) {
        std::signal(SIGINT, handler);
        std::signal(SIGTERM, handler);
    }
    static void ask(int /*signal*/) {
        is_asked_ = 1;
        handle_with(SIG_DFL);
    }

    static inline volatile std::sig_atomic_t is_asked_ = 0;
};

} // namespace cli
