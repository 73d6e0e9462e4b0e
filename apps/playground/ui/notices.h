#pragma once

#include <deque>
#include <functional>
#include <string>

namespace playground {

/// The messages and errors that the window shows.
class Notices {
public:
    /// Shows a message for a few seconds.
    void show_message(std::string message);
    /// Shows an error until the next success, or until it is clicked.
    void show_error(std::string message) { error_ = std::move(message); }
    /// Shows an error about the scene's file until it is cleared or clicked.
    void set_file_error(std::string message) { file_error_ = std::move(message); }
    /// Runs `work`, shows any error that it throws, and returns whether it succeeded.
    bool attempt(const std::function<void()>& work);

    void draw(double seconds);
    std::string error() const { return file_error_ + (file_error_.empty() || error_.empty() ? "" : "\n") + error_; }

private:
    struct Notice {
        std::string message;
        double seconds_left;
    };

    std::deque<Notice> notices_;
    std::string error_, file_error_;
};

} // namespace playground
