#pragma once

#include "stage/vectors.h"

namespace stage {

using glm::ivec2;

#include "stage/render/stage_types.glsl"

} // namespace stage
