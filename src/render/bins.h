#pragma once

#include "render/view.h"

namespace ooze::render {

/// Sorts rectangles into square bins of the picture, so that a pixel visits only nearby rectangles. A rectangle is
/// (first pixel, end pixel), and lies within `all`. See bins.glsl.
Vector<int> bin_by_pixel(std::span<const ivec4> rectangles, const Rect& all);

} // namespace ooze::render
