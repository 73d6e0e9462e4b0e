#include "playground/ui/window.h"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <fmt/core.h>

#include <set>

namespace playground {
namespace {

Window& owner_of(GLFWwindow* handle) { return *static_cast<Window*>(glfwGetWindowUserPointer(handle)); }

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

Window::Window(stage::Size size, bool is_small) {
    if (glfwInit() == GLFW_FALSE) fail_to_open();
    if (size.pixels() == 0) {
        int width = 0, height = 0;
        float scale = 1;
        if (GLFWmonitor* monitor = glfwGetPrimaryMonitor())
            glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height),
                glfwGetMonitorContentScale(monitor, &scale, nullptr);
        const auto fitted = [&](float wanted, int room) {
            return uint32_t(room > 0 ? std::min(wanted * scale, float(room)) : wanted);
        };
        size = {fitted(is_small ? 960 : 1280, width), fitted(is_small ? 540 : 720, height)};
    }
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    handle_ = glfwCreateWindow(int(size.width), int(size.height), "Ooze", nullptr, nullptr);
    if (handle_ == nullptr) fail_to_open();
    glfwSetWindowUserPointer(handle_, this);
    listen();
}

Window::~Window() { glfwTerminate(); }

void Window::listen() {
    glfwSetKeyCallback(handle_, [](GLFWwindow* handle, int key, int scancode, int action, int mods) {
        if (key < 0 || action == GLFW_REPEAT) return;
        const bool is_down = action == GLFW_PRESS;
        Window& window = owner_of(handle);
        window.inputs_.push_back(
            {Input::kKey, window.key_code(key, scancode, is_down, (mods & GLFW_MOD_CONTROL) != 0), is_down});
    });
    glfwSetCharCallback(handle_, [](GLFWwindow* handle, unsigned letter) {
        owner_of(handle).inputs_.push_back({Input::kLetter, int(letter)});
    });
    glfwSetMouseButtonCallback(handle_, [](GLFWwindow* handle, int button, int action, int) {
        if (button <= GLFW_MOUSE_BUTTON_MIDDLE)
            owner_of(handle).inputs_.push_back({Input::kButton, button, action == GLFW_PRESS});
    });
    glfwSetCursorPosCallback(handle_, [](GLFWwindow* handle, double x, double y) {
        owner_of(handle).inputs_.push_back({.kind = Input::kCursor, .vector = stage::vec2(x, y)});
    });
    glfwSetScrollCallback(handle_, [](GLFWwindow* handle, double x, double y) {
        owner_of(handle).inputs_.push_back({.kind = Input::kWheel, .vector = stage::vec2(x, y)});
    });
    glfwSetDropCallback(handle_, [](GLFWwindow* handle, int count, const char** paths) {
        std::vector<std::filesystem::path>& dropped = owner_of(handle).dropped_;
        dropped.insert(dropped.end(), paths, paths + count);
    });
    double x = 0, y = 0;
    glfwGetCursorPos(handle_, &x, &y);
    cursor_ = {x, y};
}

// Keys go by their places, so that WASD works on any layout, but a shortcut goes by its letter.
int Window::key_code(int key, int scancode, bool is_down, bool has_control) {
    if (!is_down) return pressed_as_.contains(key) ? pressed_as_[key] : key;
    const char* name = has_control ? glfwGetKeyName(key, scancode) : nullptr;
    return pressed_as_[key] = name != nullptr && *name >= 'a' && *name <= 'z' ? GLFW_KEY_A + *name - 'a' : key;
}

stage::Size Window::pixels() const {
    int width = 0, height = 0;
    glfwGetFramebufferSize(handle_, &width, &height);
    return {uint32_t(width), uint32_t(height)};
}

float Window::scale() const {
    float scale = 1;
    glfwGetWindowContentScale(handle_, &scale, nullptr);
    return glm::clamp(scale, 0.5f, 4.0f);
}

bool Window::is_minimised() const {
    return pixels().pixels() == 0 || glfwGetWindowAttrib(handle_, GLFW_ICONIFIED) != 0 ||
           glfwGetWindowAttrib(handle_, GLFW_VISIBLE) == 0;
}

bool Window::take_close_request() {
    const bool is_asked = glfwWindowShouldClose(handle_) != 0;
    glfwSetWindowShouldClose(handle_, GLFW_FALSE);
    return is_asked;
}

void Window::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle_, title.c_str());
}

void Window::poll(double seconds) {
    seconds > 0 && inputs_.empty() ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
}

void Window::feed_gui() {
    ImGuiIO& io = ImGui::GetIO();
    std::set<int> pressed;
    bool has_button = false, has_letter = false, has_command = false;
    for (bool must_wait = false; !inputs_.empty() && !must_wait;) {
        const Input& input = inputs_.front();
        if (input.kind == Input::kKey) {
            const bool is_modifier = input.code >= GLFW_KEY_LEFT_SHIFT,
                       is_printable = input.code < GLFW_KEY_ESCAPE && !io.KeyCtrl;
            const bool is_typed = io.WantTextInput && (is_printable || input.code == GLFW_KEY_LEFT_SHIFT);
            must_wait = !is_typed &&
                        (pressed.contains(input.code) || has_button ||
                         (is_modifier ? has_command : input.is_down && !is_printable && (has_letter || has_command)));
            if (must_wait) continue;
            ImGui_ImplGlfw_KeyCallback(handle_, input.code, 0, input.is_down ? GLFW_PRESS : GLFW_RELEASE, 0);
            if (!is_typed && !is_modifier)
                pressed.insert(input.code), has_command = has_command || (input.is_down && !is_printable);
        } else if (must_wait = has_button || (input.kind == Input::kLetter && has_command); must_wait) {
            continue;
        } else if (input.kind == Input::kLetter) {
            io.AddInputCharacter(unsigned(input.code)), has_letter = true;
        } else if (input.kind == Input::kButton) {
            // A drag's last move must be seen with the button still down.
            must_wait = !input.is_down && cursor_ != stage::vec2(io.MousePosPrev.x, io.MousePosPrev.y);
            if (must_wait) continue;
            buttons_.at(input.code) = input.is_down, has_button = true;
        } else if (input.kind == Input::kCursor) {
            cursor_ = floor(input.vector);
        } else {
            io.MouseWheelH += input.vector.x, io.MouseWheel += input.vector.y;
        }
        inputs_.pop_front();
    }
    io.MousePos = {cursor_.x, cursor_.y};
    std::ranges::copy(buttons_, io.MouseDown);
}

} // namespace playground
