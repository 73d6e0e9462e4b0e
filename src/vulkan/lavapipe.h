// Mesa's software driver specialises a shader on values in its uniform blocks, and so may compile it again for every
// dispatch, at seconds each, while a camera moves. It leaves storage buffers alone, so it gets those instead.
#pragma once

#include <ooze/gpu.h>

#include <vector>

#include "vulkan/needs.h"

namespace ooze::vulkan {

bool is_lavapipe(const DeviceInfo& device);
/// For one of the library's kernels, whose SPIR-V is 1.3.
std::vector<uint32_t> with_uniforms_in_storage(const OozeGpuShader& shader);

} // namespace ooze::vulkan
