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

/// A GLFW window and its input events.
class AppWindow {
public:
    /// A zero size picks one that suits the screen, or with `is_small` a smaller one that is cheaper to draw. Throws if
    /// there is no display.
    AppWindow(stage::Size size, bool is_small);
    ~AppWindow();
    AppWindow(const AppWindow&) = delete;
    AppWindow& operator=(const AppWindow&) = delete;

    GLFWwindow* handle() const { return handle_; }
    stage::Size pixels() const;
    /// The screen's content scale: 1 for an ordinary screen.
    float scale() const;
    bool is_minimised() const;
    /// Whether the user has asked to close the window since the last call.
    bool take_close_request();
    void set_title(const std::string& title);

    /// Processes events, waiting up to `seconds` for one.
    static void poll(double seconds);
    /// Call between the ImGui back end's NewFrame and ImGui::NewFrame. ImGui sees only states, so a press and a release
    /// in one slow frame are spread over two frames.
    void feed_gui();
    std::vector<std::filesystem::path> take_dropped_files() { return std::exchange(dropped_, {}); }

private:
    struct InputEvent {
        enum Kind { kKey, kLetter, kButton, kCursor, kWheel } kind;
        int code = 0;
        bool is_down = false;
        stage::vec2 vector{0};
    };

    struct FrameInput;

    /// feed() and feed_key() return false for input that must wait for the next frame.
    bool feed(const InputEvent& input, FrameInput& fed);
    bool feed_key(const InputEvent& input, FrameInput& fed);
    void set_callbacks();
    int key_code(int key, int scancode, bool is_down, bool has_control);

    GLFWwindow* handle_ = nullptr;
    std::string title_;
    std::deque<InputEvent> inputs_;
    std::map<int, int> pressed_as_;
    stage::vec2 cursor_{-1e30f};
    std::array<bool, 3> buttons_{};
    std::vector<std::filesystem::path> dropped_;
};

} // namespace playground
