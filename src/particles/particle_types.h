#pragma once

#include "core/math.h"

namespace ooze::particles {

#include "particles/particle_types.glsl"
#include "particles/noise.glsl"

} // namespace ooze::particles
