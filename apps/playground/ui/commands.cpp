#include "playground/ui/commands.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <map>
#include <utility>

#include "playground/ui/widgets.h"

namespace playground {
namespace {

using stage::vec2;

/// A stick's position, with up positive and the dead zone removed.
vec2 stick_at(const float* axes) {
    constexpr float kDeadZone = 0.2f;
    const vec2 raw(axes[0], -axes[1]);
    return length(raw) < kDeadZone ? vec2(0)
                                   : normalize(raw) * std::min((length(raw) - kDeadZone) / (1 - kDeadZone), 1.0f);
}

} // namespace

std::string Shortcut::name() const {
    const std::map<int, std::string> names = {
        {0, ""}, {GLFW_KEY_SPACE, "Space"}, {GLFW_KEY_TAB, "Tab"}, {GLFW_KEY_BACKSPACE, "Backspace"}};
    const std::string own = names.contains(key)  ? names.at(key)
                            : key >= GLFW_KEY_F1 ? fmt::format("F{}", key - GLFW_KEY_F1 + 1)
                                                 : std::string(1, char(key));
    return fmt::format("{}{}{}", control ? "Ctrl+" : "", shift ? "Shift+" : "", own);
}

void InputState::read(bool is_busy) {
    is_busy_ = is_busy;
    GLFWgamepadstate pad{};
    has_gamepad_ = false;
    for (int joystick = 0; joystick <= GLFW_JOYSTICK_LAST && !has_gamepad_; ++joystick)
        has_gamepad_ = glfwGetGamepadState(joystick, &pad) != 0;
    old_buttons_ = std::exchange(buttons_, 0);
    for (int button = 0; button <= GLFW_GAMEPAD_BUTTON_LAST; ++button)
        buttons_ |= uint32_t(pad.buttons[button] != 0) << button;
    stick_ = stick_at(&pad.axes[GLFW_GAMEPAD_AXIS_LEFT_X]);
    look_ = stick_at(&pad.axes[GLFW_GAMEPAD_AXIS_RIGHT_X]);
}

bool InputState::is_pressed(const Shortcut& shortcut) const {
    const ImGuiIO& io = ImGui::GetIO();
    if (is_busy_) return false;
    if (shortcut.button >= 0 && ((buttons_ & ~old_buttons_) >> shortcut.button & 1) != 0) return true;
    if (shortcut.key == 0 || !ImGui::IsKeyPressed(shortcut.key, false) || io.KeyCtrl != shortcut.control || io.KeyAlt)
        return false;
    return (!shortcut.control || io.KeyShift == shortcut.shift) &&
           (!io.WantTextInput || (shortcut.key >= GLFW_KEY_F1) || (shortcut.control && shortcut.key == GLFW_KEY_S));
}

bool InputState::is_held(const Shortcut& shortcut) const {
    const ImGuiIO& io = ImGui::GetIO();
    return !is_busy_ && ((shortcut.button >= 0 && (buttons_ >> shortcut.button & 1) != 0) ||
                         (ImGui::IsKeyDown(shortcut.key) && !io.KeyCtrl && !io.WantTextInput));
}

vec2 InputState::stick() const {
    const auto either = [&](int key, int other) { return float(is_held({key}) || is_held({other})); };
    return stick_ + vec2(either(GLFW_KEY_D, GLFW_KEY_RIGHT) - either(GLFW_KEY_A, GLFW_KEY_LEFT),
                         either(GLFW_KEY_W, GLFW_KEY_UP) - either(GLFW_KEY_S, GLFW_KEY_DOWN));
}

const MenuCommand* draw_menu_items(const std::vector<MenuCommand>& commands, const std::string& menu) {
    const MenuCommand* chosen = nullptr;
    for (const MenuCommand& command : commands) {
        if (command.menu == menu &&
            ImGui::MenuItem(command.label.c_str(), command.shortcut.name().c_str(), command.is_on && command.is_on()))
            chosen = &command;
    }
    return chosen;
}

void draw_help(bool has_gamepad, float left) {
    struct Row {
        const char *keys, *gamepad, *action;
    };
    constexpr Row kRows[] = {
        {"W A S D, Space", "left stick, A", "drive, jump"}, {"1 to 5", "d-pad, RB", "morph"},
        {"Q, E, F", "X, Y, B", "split, merge, spit"},       {"C, J, G", "", "add a crate, a jelly, a tap"},
        {"click", "", "poke, or send the crawler"},         {"drag", "right stick", "throw, or look around"},
        {"Ctrl+click, drag", "", "paint, pinch"},           {"P, period, T", "Start", "pause, step, slow down"},
        {"Backspace, R", "LB, Back", "rewind, restart"},    {"F1, F2, F3", "", "keys, tune, cost"}};
    ImGui::SetNextWindowPos({left + em(0.4f), ImGui::GetIO().DisplaySize.y - em(0.4f)}, ImGuiCond_Always, {0, 1});
    ImGui::SetNextWindowBgAlpha(0.75f);
    ImGui::Begin("Keys", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoInputs |
                     ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoBringToFrontOnFocus);
    for (const Row& row : kRows) {
        text(row.keys, kAccent);
        ImGui::SameLine(em(8));
        if (has_gamepad) {
            text(row.gamepad, kAccent);
            ImGui::SameLine(em(14));
        }
        text(row.action);
    }
    ImGui::End();
}

} // namespace playground
