#pragma once

#include <array>
#include <deque>
#include <filesystem>
#include <map>
#include <utility>
#include <vector>

#include "stage/vectors.h"

struct GLFWwindow;

namespace playground {

/// A GLFW window, and what is done to it.
class Window {
public:
    /// With a size of zero, it takes one that suits the screen, or a small one, which costs less to fill. Throws if
    /// there is no display.
    Window(stage::Size size, bool is_small);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    GLFWwindow* handle() const { return handle_; }
    stage::Size pixels() const;
    /// Of the screen's pixels, against those of an ordinary screen.
    float scale() const;
    bool is_minimised() const;
    /// Whether closing was asked for since this was last called.
    bool take_close_request();
    void set_title(const std::string& title);

    /// Sleeps for up to this long, if nothing happens.
    static void poll(double seconds);
    /// Between ImGui's back end's new frame and its own. ImGui sees only states, so a press and a release that came in
    /// one slow frame are dealt out over two.
    void feed_gui();
    std::vector<std::filesystem::path> take_dropped_files() { return std::exchange(dropped_, {}); }

private:
    struct Input {
        enum Kind { kKey, kLetter, kButton, kCursor, kWheel } kind;
        int code = 0;
        bool is_down = false;
        stage::vec2 vector{0};
    };

    struct Fed;

    /// These return false for what has to wait for the next frame.
    bool feed(const Input& input, Fed& fed);
    bool feed_key(const Input& input, Fed& fed);
    void listen();
    int key_code(int key, int scancode, bool is_down, bool has_control);

    GLFWwindow* handle_ = nullptr;
    std::string title_;
    std::deque<Input> inputs_;
    std::map<int, int> pressed_as_;
    stage::vec2 cursor_{-1e30f};
    std::array<bool, 3> buttons_{};
    std::vector<std::filesystem::path> dropped_;
};

} // namespace playground
