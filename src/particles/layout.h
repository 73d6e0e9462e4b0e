#pragma once

#include "core/math.h"

namespace ooze::particles {

#include "particles/layout.glsl"
#include "particles/noise.glsl"

} // namespace ooze::particles
