#pragma once

#include <fmt/format.h>

#include <chrono>
#include <cstdio>

#include "stage/system.h"

namespace cli {

/// A progress line on standard error, rewritten in place. Silent unless standard error is a terminal.
class ProgressLine {
public:
    explicit ProgressLine(int frames) : frames_(frames) {}
    ~ProgressLine() {
        if (is_terminal_) fmt::print(stderr, "\r{:{}}\r", "", kWidth);
    }
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    void show(int frame) const {
        if (!is_terminal_) return;
        const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
        fmt::print(
            stderr, "\r{:{}}",
            fmt::format("frame {} of {}, about {:.0f} s to go", frame, frames_, seconds * (frames_ - frame) / frame),
            kWidth);
    }

private:
    /// Spaces clear the line, since Windows's older console prints escape codes as text.
    static constexpr int kWidth = 60;

    int frames_;
    bool is_terminal_ = stage::is_terminal(stderr);
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

} // namespace cli
