#pragma once

#include "core/math.h"
#include "gpu/pass_timer.h"
#include "ooze_shaders.h"

namespace ooze::render {

using gpu::PassTimer;

#include "render/render_types.glsl"

constexpr int kGroupsToFillGpu = 4096;

} // namespace ooze::render
