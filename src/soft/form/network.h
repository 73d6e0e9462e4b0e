#pragma once

#include "soft/form/hull.h"

namespace ooze::soft {

/// A body resists a change of volume as so many of its springs would.
inline constexpr double kVolumeSprings = 10;

enum class Role { kEdge, kAcross, kBrace };

struct Spring {
    int a = 0, b = 0;
    float length = 1;
    Role role = Role::kEdge;
    float per_length = 1 / length;
};

inline constexpr int kTeam = 4;

struct Network {
    Vector<Spring> springs;
    double bounce;         ///< see Flexibility
    uint64_t in_teams = 0; ///< the first springs come in teams, which share no point, so a processor can overlap them
};

/// A spring on each edge, across each flat quadrilateral, and wherever else the hull could fold.
Network network_for(const Hull& hull);

} // namespace ooze::soft
