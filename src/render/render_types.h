#pragma once

#include "core/math.h"
#include "gpu/pass_timer.h"

namespace ooze::render {

using gpu::PassTimer;

#include "render/render_types.glsl"

constexpr int kGroupsToFillGpu = 4096;

inline gpu::Binding read(uint32_t slot, gpu::Id buffer) { return {slot, OOZE_GPU_READ_BUFFER, buffer}; }

} // namespace ooze::render
