#pragma once

#include "soft/form/hull.h"

namespace ooze::soft {

/// A body resists a change of volume as so many of its springs would.
inline constexpr double kVolumeSprings = 10;

enum class Role { kEdge, kAcross, kBrace };

struct Spring {
    int a, b;
    float length;
    Role role;
};

struct Network {
    std::vector<Spring> springs; ///< neighbours in this list seldom share a point, so a processor can overlap them
    double bounce;            ///< see Flexibility
};

/// A spring on each edge, across each flat quadrilateral, and wherever else the hull could fold.
Network network_for(const Hull& hull);

} // namespace ooze::soft
