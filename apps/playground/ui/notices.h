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
    void forgive() { error_.clear(); }
    /// Shows what the work throws, and returns whether it succeeded.
    bool attempt(const std::function<void()>& work);

    void draw(double seconds);
    const std::string& error() const { return error_; }

private:
    struct Notice {
        std::string words;
        double seconds_left;
    };

    std::deque<Notice> notices_;
    std::string error_;
};

} // namespace playground
