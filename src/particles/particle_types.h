#pragma once

#include "core/math.h"

namespace ooze::particles {

#include "particles/noise.glsl"
#include "particles/particle_types.glsl"

} // namespace ooze::particles
