#pragma once

#include "stage/export/bake.h"

namespace stage {

/// A USD layer as text, with an animated mesh and a material for each body. Time codes count steps.
std::string encode_usd(const Bake& bake);

} // namespace stage
