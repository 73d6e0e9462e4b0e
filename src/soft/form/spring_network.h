#pragma once

#include "soft/form/hull.h"

namespace ooze::soft {

/// A body resists a change of volume as this many of its springs would.
inline constexpr double kVolumeSprings = 10;

enum class SpringRole { kEdge, kAcross, kBrace };

struct Spring {
    int a = 0, b = 0;
    float length = 1;
    SpringRole role = SpringRole::kEdge;
    float per_length = 1 / length;
};

inline constexpr int kSpringGroupSize = 4;

struct SpringNetwork {
    Vector<Spring> springs;
    double bounce; ///< see Flexibility::bounce()
    /// This many springs come first, in groups that share no point, so that a CPU can overlap their work.
    uint64_t grouped_count = 0;
};

/// A spring on each edge, across each flat quadrilateral, and wherever else the hull could fold.
SpringNetwork build_spring_network(const CollisionHull& hull);

} // namespace ooze::soft
