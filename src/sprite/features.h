#pragma once

#include "sprite/relief.h"

namespace ooze::sprite {

/// The median of each channel, in sRGB from 0 to 1.
vec3 body_color_of(const Cutout& cutout, const Vector<ivec2>& part);

/// From 0 to 1: how surely each pixel is of an eye, a mouth or the like, rather than of the body, its shading or its
/// outline.
Grid<float> find_features(const Cutout& cutout, const Parts& parts, const Relief& relief);

} // namespace ooze::sprite
