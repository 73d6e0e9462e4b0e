#pragma once

#include "sprite/height_field.h"

namespace ooze::sprite {

/// The median of each channel, in sRGB from 0 to 1.
vec3 body_color_of(const Cutout& cutout, const Vector<ivec2>& part);

/// The confidence, from 0 to 1, that each pixel belongs to a feature such as an eye or a mouth, rather than to the
/// body, its shading or its outline.
PixelGrid<float> find_features(const Cutout& cutout, const PixelRegions& parts, const HeightField& height_field);

} // namespace ooze::sprite
