#include "playground/ui/window.h"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <fmt/format.h>

#include <set>

namespace playground {
namespace {

AppWindow& owner_of(GLFWwindow* handle) { return *static_cast<AppWindow*>(glfwGetWindowUserPointer(handle)); }

[[noreturn]] void fail_to_open() {
    const char* cause = nullptr;
    glfwGetError(&cause);
    const std::string message = fmt::format(
        "there is no display to open a window on ({}).\n`ooze run` needs none, as in: ooze run playground --frames 120 "
        "--out out "
        "--video out/film.webp",
        cause != nullptr ? cause : "no cause was given");
    glfwTerminate();
    throw std::runtime_error(message);
}

} // namespace

AppWindow::AppWindow(stage::Size size, bool is_small) {
    if (glfwInit() == GLFW_FALSE) fail_to_open();
    if (size.pixels() == 0) {
        int width = 0, height = 0;
        float scale = 1;
        if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
            glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
            glfwGetMonitorContentScale(monitor, &scale, nullptr);
        }
        const auto fitted = [&](float wanted, int room) {
            return uint32_t(room > 0 ? std::min(wanted * scale, float(room)) : wanted);
        };
        size = {fitted(is_small ? 960 : 1280, width), fitted(is_small ? 540 : 720, height)};
    }
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    handle_ = glfwCreateWindow(int(size.width), int(size.height), "Ooze", nullptr, nullptr);
    if (handle_ == nullptr) fail_to_open();
    glfwSetWindowUserPointer(handle_, this);
    set_callbacks();
}

AppWindow::~AppWindow() { glfwTerminate(); }

void AppWindow::set_callbacks() {
    glfwSetKeyCallback(handle_, [](GLFWwindow* handle, int key, int scancode, int action, int mods) {
        if (key < 0 || action == GLFW_REPEAT) return;
        const bool is_down = action == GLFW_PRESS;
        AppWindow& window = owner_of(handle);
        window.inputs_.push_back(
            {InputEvent::kKey, window.key_code(key, scancode, is_down, (mods & GLFW_MOD_CONTROL) != 0), is_down});
    });
    glfwSetCharCallback(handle_, [](GLFWwindow* handle, unsigned letter) {
        owner_of(handle).inputs_.push_back({InputEvent::kLetter, int(letter)});
    });
    glfwSetMouseButtonCallback(handle_, [](GLFWwindow* handle, int button, int action, int) {
        if (button <= GLFW_MOUSE_BUTTON_MIDDLE)
            owner_of(handle).inputs_.push_back({InputEvent::kButton, button, action == GLFW_PRESS});
    });
    glfwSetCursorPosCallback(handle_, [](GLFWwindow* handle, double x, double y) {
        owner_of(handle).inputs_.push_back({.kind = InputEvent::kCursor, .vector = stage::vec2(x, y)});
    });
    glfwSetScrollCallback(handle_, [](GLFWwindow* handle, double x, double y) {
        owner_of(handle).inputs_.push_back({.kind = InputEvent::kWheel, .vector = stage::vec2(x, y)});
    });
    glfwSetDropCallback(handle_, [](GLFWwindow* handle, int count, const char** paths) {
        std::vector<std::filesystem::path>& dropped = owner_of(handle).dropped_;
        dropped.insert(dropped.end(), paths, paths + count);
    });
    double x = 0, y = 0;
    glfwGetCursorPos(handle_, &x, &y);
    cursor_ = {x, y};
}

// Keys are identified by position, so that WASD works on any layout, but Ctrl shortcuts go by their letter.
int AppWindow::key_code(int key, int scancode, bool is_down, bool has_control) {
    if (!is_down) return pressed_as_.contains(key) ? pressed_as_[key] : key;
    const char* name = has_control ? glfwGetKeyName(key, scancode) : nullptr;
    return pressed_as_[key] = name != nullptr && *name >= 'a' && *name <= 'z' ? GLFW_KEY_A + *name - 'a' : key;
}

stage::Size AppWindow::pixels() const {
    int width = 0, height = 0;
    glfwGetFramebufferSize(handle_, &width, &height);
    return {uint32_t(width), uint32_t(height)};
}

float AppWindow::scale() const {
    float scale = 1;
    glfwGetWindowContentScale(handle_, &scale, nullptr);
    return glm::clamp(scale, 0.5f, 4.0f);
}

bool AppWindow::is_minimised() const {
    return pixels().pixels() == 0 || glfwGetWindowAttrib(handle_, GLFW_ICONIFIED) != 0 ||
           glfwGetWindowAttrib(handle_, GLFW_VISIBLE) == 0;
}

bool AppWindow::take_close_request() {
    const bool is_asked = glfwWindowShouldClose(handle_) != 0;
    glfwSetWindowShouldClose(handle_, GLFW_FALSE);
    return is_asked;
}

void AppWindow::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle_, title.c_str());
}

void AppWindow::poll(double seconds) { seconds > 0 ? glfwWaitEventsTimeout(seconds) : glfwPollEvents(); }

/// The input that ImGui has received in the current frame.
struct AppWindow::FrameInput {
    std::set<int> keys; ///< except modifiers and keys that type text
    bool has_button = false, has_letter = false, has_command = false;
};

bool AppWindow::feed_key(const InputEvent& input, FrameInput& fed) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool is_modifier = input.code >= GLFW_KEY_LEFT_SHIFT;
    const bool is_printable = input.code < GLFW_KEY_ESCAPE && !io.KeyCtrl;
    if (!io.WantTextInput || !(is_printable || input.code == GLFW_KEY_LEFT_SHIFT)) {
        const bool is_command = input.is_down && !is_printable && !is_modifier;
        if (is_modifier ? !fed.keys.empty() : fed.keys.contains(input.code)) return false;
        if (is_command && (fed.has_letter || fed.has_command)) return false;
        if (!is_modifier) fed.keys.insert(input.code);
        fed.has_command |= is_command;
    }
    ImGui_ImplGlfw_KeyCallback(handle_, input.code, 0, input.is_down ? GLFW_PRESS : GLFW_RELEASE, 0);
    return true;
}

bool AppWindow::feed(const InputEvent& input, FrameInput& fed) {
    ImGuiIO& io = ImGui::GetIO();
    if (fed.has_button) return false;
    switch (input.kind) {
        case InputEvent::kKey: return feed_key(input, fed);
        case InputEvent::kLetter:
            if (fed.has_command) return false;
            io.AddInputCharacter(unsigned(input.code));
            fed.has_letter = true;
            break;
        case InputEvent::kButton:
            // A drag's last move must be seen with the button still down.
            if (!input.is_down && cursor_ != stage::vec2(io.MousePosPrev.x, io.MousePosPrev.y)) return false;
            buttons_.at(input.code) = input.is_down;
            fed.has_button = true;
            break;
        case InputEvent::kCursor: cursor_ = floor(input.vector); break;
        case InputEvent::kWheel:
            io.MouseWheelH += input.vector.x;
            io.MouseWheel += input.vector.y;
            break;
    }
    return true;
}

void AppWindow::feed_gui() {
    for (FrameInput fed; !inputs_.empty() && feed(inputs_.front(), fed);) inputs_.pop_front();
    ImGui::GetIO().MousePos = {cursor_.x, cursor_.y};
    std::ranges::copy(buttons_, ImGui::GetIO().MouseDown);
}

} // namespace playground
