// Editors for curves, gradients and colours. Each returns whether it changed the value.
#pragma once

#include <vector>

#include "stage/vectors.h"

namespace playground {

/// `keys` holds a time and a value for each key. Values may exceed the range 0 to 1 by `leeway`.
bool edit_curve(std::vector<double>& keys, double leeway);
/// `keys` holds a time and an RGBA colour for each key.
bool edit_gradient(std::vector<double>& keys);
/// The colour is linear, and may be brighter than 1.
bool edit_color(stage::vec4& color, bool has_alpha);

} // namespace playground
