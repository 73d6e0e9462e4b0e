#pragma once

#include "sprite/cutout.h"

namespace ooze::sprite {

/// Solves -laplacian(u) = source inside the outline, with u = 0 on the outline, in time linear in the pixels.
Grid<float> solve_poisson(const Cutout& cutout, Grid<float> source);

} // namespace ooze::sprite
