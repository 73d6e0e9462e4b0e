// What the keys, the gamepad and the menus do. One list serves all three.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "stage/vectors.h"

namespace playground {

struct Shortcut {
    int key = 0; ///< GLFW's, or 0 for none
    bool control = false, shift = false;
    int button = -1; ///< of a gamepad

    std::string name() const;
};

struct Command {
    std::string menu, label;
    Shortcut shortcut;
    std::function<void()> act;
    std::function<bool()> is_on{}; ///< for one that has a tick
};

/// The keyboard and the first gamepad, in one frame.
class Controls {
public:
    /// With `is_busy`, nothing is pressed.
    void read(bool is_busy);

    bool is_pressed(const Shortcut& shortcut) const;
    bool is_held(const Shortcut& shortcut) const;
    /// To the right, and forward.
    stage::vec2 stick() const;
    /// The gamepad's other stick.
    stage::vec2 look() const { return look_; }
    bool has_gamepad() const { return has_gamepad_; }

private:
    bool is_busy_ = false, has_gamepad_ = false;
    uint32_t buttons_ = 0, old_buttons_ = 0;
    stage::vec2 stick_{0}, look_{0};
};

/// Returns the one that was chosen, or null.
const Command* draw_menu_items(const std::vector<Command>& commands, const std::string& menu);
void draw_help(bool has_gamepad, float left);

} // namespace playground
