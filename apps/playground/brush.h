// Painting a sprite's transmittance map.
#pragma once

#include "playground/session.h"

namespace playground {

/// As the library has it: painted, or else made from the image.
stage::Image transmittance_of(const stage::Sheet& sheet);

struct Brush {
    float radius = 0.08f; ///< in the map's longer sides
    float flow = 0.5f;    ///< about the share of the way to the goal that one pass takes

    /// Between two places, from (0, 0) at the map's top left to (1, 1). A goal of 0 is dense, and 1 is clear.
    void stroke(stage::Image& map, stage::vec2 from, stage::vec2 to, float goal) const;
};

Draft with_map(const Draft& draft, const Place& sprite, stage::Image map);

} // namespace playground
