// A frame's third dimension.
#pragma once

#include "sprite/cutout.h"

namespace ooze::sprite {

struct Relief {
    Grid<vec2> normals;    ///< x to the right and y up
    Grid<float> thickness; ///< 1 at the thickest of each large part, and 0 outside
    float radius = 0;      ///< pixels; of the largest circle that fits inside
};

using Parts = Vector<Vector<ivec2>>;

/// Rounds each part, as a disc is rounded to a ball and a strip to a rod.
Relief inflate(const Cutout& cutout, const Parts& parts);
/// The form that fits painted normals best.
Relief integrate(const Cutout& cutout, const Parts& parts, Grid<vec2> normals);
/// See Relief::radius.
float radius_of(const Cutout& cutout);

} // namespace ooze::sprite
