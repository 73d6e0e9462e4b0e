#pragma once

#include "sprite/cutout.h"

namespace ooze::sprite {

/// Solves -laplacian(u) = source inside the outline, with u = 0 on the outline, in time linear in the pixels.
PixelGrid<float> solve_poisson(const Cutout& cutout, PixelGrid<float> source);

} // namespace ooze::sprite
