#pragma once

#include "webgpu/api.h"

namespace ooze::webgpu {

/// To draw only depth, `fragment` is null and `format` is undefined.
RenderPipeline make_draw_pipeline(WGPUDevice device, WGPUPipelineLayout layout, WGPUShaderModule vertex,
                                  WGPUShaderModule fragment, WGPUTextureFormat format, OozeGpuBlend blend);
/// Three vertices zero the viewport. WebGPU itself clears only whole images.
RenderPipeline make_clearing_pipeline(WGPUDevice device, WGPUTextureFormat format);

} // namespace ooze::webgpu
