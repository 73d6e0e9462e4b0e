#pragma once

#include <ooze/ooze.h>

#include "stage/vectors.h"

namespace stage {

/// A body's world bounds in metres. `center` is the centre of mass if that is known, or else the middle of the bounds.
struct BodyExtent {
    dvec3 low, high, center;
};

inline BodyExtent extent_of_skin(const OozeSkin& skin) {
    dvec3 low = make_vec3(skin.positions), high = low;
    for (size_t i = 0; i < skin.vertex_count; ++i) {
        low = min(low, make_vec3(skin.positions + 3 * i));
        high = max(high, make_vec3(skin.positions + 3 * i));
    }
    return {low, high, (low + high) / 2.0};
}

/// The signed volume (m^3) of the tetrahedra from `apex` to a skin's triangles. For a closed skin, any apex gives the
/// same volume.
inline double volume_of_skin(const OozeSkin& skin, dvec3 apex) {
    const auto corner = [&](size_t i) { return make_vec3(skin.positions + size_t(3) * skin.indices[i]) - apex; };
    double sum = 0;
    for (size_t i = 0; i < 3 * skin.triangle_count; i += 3) sum += dot(corner(i), cross(corner(i + 1), corner(i + 2)));
    return sum / 6;
}

} // namespace stage
