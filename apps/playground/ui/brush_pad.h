#pragma once

#include "playground/brush.h"

namespace playground {

/// Shows a sprite's transmittance map, and paints on it.
class BrushPad {
public:
    /// Returns the map when a stroke ends.
    std::optional<stage::Image> draw(const std::shared_ptr<const stage::Sheet>& sheet);

private:
    std::shared_ptr<const stage::Sheet> sheet_;
    stage::Image map_;
    Brush brush_;
    stage::vec2 last_{0};
};

} // namespace playground
