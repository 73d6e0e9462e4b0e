// The commands of the keyboard, the gamepad and the menus. One list serves all three.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "stage/vectors.h"

namespace playground {

struct Shortcut {
    int key = 0; ///< GLFW key code, or 0 for none
    bool control = false, shift = false;
    int button = -1; ///< gamepad button, or -1 for none

    std::string name() const;
};

struct MenuCommand {
    std::string menu, label;
    Shortcut shortcut;
    std::function<void()> act;
    std::function<bool()> is_on{}; ///< set for a menu item with a check mark
};

/// The state of the keyboard and the first gamepad in one frame.
class InputState {
public:
    /// While `is_busy`, no key or button counts as pressed.
    void read(bool is_busy);

    bool is_pressed(const Shortcut& shortcut) const;
    bool is_held(const Shortcut& shortcut) const;
    /// The movement input: x to the right, y forward.
    stage::vec2 stick() const;
    /// The gamepad's right stick.
    stage::vec2 look() const { return look_; }
    bool has_gamepad() const { return has_gamepad_; }

private:
    bool is_busy_ = false, has_gamepad_ = false;
    uint32_t buttons_ = 0, old_buttons_ = 0;
    stage::vec2 stick_{0}, look_{0};
};

/// Returns the chosen command, or null.
const MenuCommand* draw_menu_items(const std::vector<MenuCommand>& commands, const std::string& menu);
void draw_help(bool has_gamepad, float left);

} // namespace playground
