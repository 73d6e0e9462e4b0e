// Mesa's software driver specialises a shader on the values in its uniform blocks, so while a camera moves it may
// recompile for every dispatch, at seconds each. The driver does not specialise on storage buffers, so uniforms are
// given to it as storage buffers.
#pragma once

#include <ooze/gpu.h>

#include <vector>

#include "vulkan/device_info.h"

namespace ooze::vulkan {

bool is_lavapipe(const DeviceInfo& device);
/// Rewrites the uniform blocks of one of the library's kernels (SPIR-V 1.3) as storage buffers.
std::vector<uint32_t> with_uniforms_in_storage(const OozeGpuShader& shader);

} // namespace ooze::vulkan
