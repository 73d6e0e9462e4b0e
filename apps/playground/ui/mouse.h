#pragma once

#include "playground/game.h"

namespace playground {

/// Mouse input outside the panels, which picks and drags bodies and moves the camera.
class MouseController {
public:
    /// Call once per frame. Returns the table of a clicked body.
    std::optional<TableRef> update(PlaygroundGame& game);

private:
    std::array<bool, 3> is_held_{}; ///< per button: held since a press outside the panels
};

} // namespace playground
