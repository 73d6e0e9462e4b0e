// Paints a sprite's transmittance map.
#pragma once

#include "playground/session.h"

namespace playground {

/// The sheet's transmittance map: the painted one, or else the one that the library derives from the image.
stage::Image transmittance_of(const stage::Sheet& sheet);

struct Brush {
    float radius = 0.08f; ///< fraction of the map's longer side
    float flow = 0.5f;    ///< roughly the fraction of the way to the goal that one pass covers

    /// Paints between two points, with (0, 0) at the map's top left and (1, 1) at its bottom right. A goal of 0 is
    /// dense, and 1 is clear.
    void stroke(stage::Image& map, stage::vec2 from, stage::vec2 to, float goal) const;
};

SceneDraft with_map(const SceneDraft& draft, const TableRef& sprite, stage::Image map);

} // namespace playground
