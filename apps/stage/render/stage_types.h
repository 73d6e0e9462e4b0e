#pragma once

#include "stage/vectors.h"

namespace stage {

#include "stage/render/stage_types.glsl"

} // namespace stage
