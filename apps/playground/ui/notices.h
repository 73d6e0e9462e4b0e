#pragma once

#include <deque>
#include <functional>
#include <string>

namespace playground {

/// What the window has to tell its user.
class Notices {
public:
    /// For a few seconds.
    void say(std::string words);
    /// Until the next success, or until it is clicked away.
    void complain(std::string words) { error_ = std::move(words); }
    /// Until it is set to nothing, or clicked away.
    void set_file_error(std::string words) { file_error_ = std::move(words); }
    /// Shows what the work throws, and returns whether it succeeded.
    bool attempt(const std::function<void()>& work);

    void draw(double seconds);
    std::string error() const { return file_error_ + (file_error_.empty() || error_.empty() ? "" : "\n") + error_; }

private:
    struct Notice {
        std::string words;
        double seconds_left;
    };

    std::deque<Notice> notices_;
    std::string error_, file_error_;
};

} // namespace playground
