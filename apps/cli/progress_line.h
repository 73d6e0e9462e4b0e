#pragma once

#include <fmt/format.h>

#include <chrono>
#include <cstdio>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace cli {

/// A progress line on standard error, rewritten in place. Silent unless standard error is a terminal.
class ProgressLine {
public:
    explicit ProgressLine(int frames) : frames_(frames) {}
    ~ProgressLine() {
        if (is_terminal_) std::fputs("\r\033[K", stderr);
    }
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    void show(int frame) const {
        if (!is_terminal_) return;
        const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
        fmt::print(stderr, "\rframe {} of {}, about {:.0f} s to go\033[K", frame, frames_,
                   seconds * (frames_ - frame) / frame);
    }

private:
    int frames_;
    bool is_terminal_ = isatty(fileno(stderr)) != 0;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

} // namespace cli
