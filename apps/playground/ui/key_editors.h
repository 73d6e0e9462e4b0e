// Editors for rows of keys in time. Each returns whether it changed them.
#pragma once

#include <vector>

#include "stage/vectors.h"

namespace playground {

/// A time and a value for each key. Values may stray by `leeway` from 0 to 1.
bool edit_curve(std::vector<double>& keys, double leeway);
/// A time and a colour with alpha for each key.
bool edit_gradient(std::vector<double>& keys);
/// Linear, and of any brightness.
bool edit_color(stage::vec4& color, bool has_alpha);

} // namespace playground
