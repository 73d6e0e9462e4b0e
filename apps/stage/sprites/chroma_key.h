#pragma once

#include "stage/import/image.h"

namespace stage {

/// Clears the flat background of an image that has no alpha. Any other image is left as it is.
void key_out_background(Image& image);

} // namespace stage
