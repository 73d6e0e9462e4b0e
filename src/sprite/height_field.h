// Estimates a frame's thickness and normals.
#pragma once

#include "sprite/cutout.h"

namespace ooze::sprite {

struct HeightField {
    PixelGrid<vec2> normals;    ///< x to the right and y up
    PixelGrid<float> thickness; ///< 1 at the thickest of each large part, and 0 outside
    float radius = 0;           ///< pixels; of the largest inscribed circle
};

using PixelRegions = Vector<Vector<ivec2>>;

/// Rounds each part, as a disc is rounded to a ball and a strip to a rod.
HeightField inflate(const Cutout& cutout, const PixelRegions& parts);
/// The height field that best fits painted normals.
HeightField integrate(const Cutout& cutout, const PixelRegions& parts, PixelGrid<vec2> normals);
/// See HeightField::radius.
float radius_of(const Cutout& cutout);

} // namespace ooze::sprite
