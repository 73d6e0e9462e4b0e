#pragma once

#include "stage/vectors.h"

namespace stage {

#include "stage/layout.glsl"

} // namespace stage
