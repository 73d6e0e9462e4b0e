#pragma once

#include "playground/game.h"

namespace playground {

/// The mouse, wherever no panel has it: it works the game's hand, and its camera.
class Mouse {
public:
    /// Once a frame. Returns the table of a body that was pressed on.
    std::optional<Place> work(Game& game);

private:
    std::array<bool, 3> is_held_{}; ///< for each button, since a press outside the panels
};

} // namespace playground
