#include "webgpu/draw_pipelines.h"

namespace ooze::webgpu {
namespace {

RenderPipeline make_render_pipeline(WGPUDevice device, WGPUPipelineLayout layout, WGPUShaderModule vertex,
                                    WGPUShaderModule fragment, WGPUTextureFormat format, bool blends,
                                    WGPUCompareFunction test) {
    const WGPUBlendComponent over = {WGPUBlendOperation_Add, WGPUBlendFactor_One, WGPUBlendFactor_OneMinusSrcAlpha};
    const WGPUBlendState blend = {over, over};
    const WGPUColorTargetState target = {
        .format = format, .blend = blends ? &blend : nullptr, .writeMask = WGPUColorWriteMask_All};
    const WGPUFragmentState fragment_state = {
        .module = fragment, .entryPoint = text("main"), .targetCount = 1, .targets = &target};
    const WGPUStencilFaceState no_stencil = {WGPUCompareFunction_Always, WGPUStencilOperation_Keep,
                                             WGPUStencilOperation_Keep, WGPUStencilOperation_Keep};
    const WGPUDepthStencilState depth = {.format = WGPUTextureFormat_Depth32Float,
                                         .depthWriteEnabled = optional_bool(!blends),
                                         .depthCompare = test,
                                         .stencilFront = no_stencil,
                                         .stencilBack = no_stencil};
    const WGPURenderPipelineDescriptor descriptor = {.layout = layout,
                                                     .vertex = {.module = vertex, .entryPoint = text("main")},
                                                     .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                                                                   .frontFace = WGPUFrontFace_CCW,
                                                                   .cullMode = WGPUCullMode_None},
                                                     .depthStencil = &depth,
                                                     .multisample = {.count = 1, .mask = ~0U},
                                                     .fragment = fragment != nullptr ? &fragment_state : nullptr};
    return RenderPipeline(wgpuDeviceCreateRenderPipeline(device, &descriptor));
}

} // namespace

RenderPipeline make_draw_pipeline(WGPUDevice device, WGPUPipelineLayout layout, WGPUShaderModule vertex,
                                  WGPUShaderModule fragment, WGPUTextureFormat format, OozeGpuBlend blend) {
    return make_render_pipeline(device, layout, vertex, fragment, format, blend == OOZE_GPU_BLEND_OVER,
                                WGPUCompareFunction_Greater);
}

RenderPipeline make_clearing_pipeline(WGPUDevice device, WGPUTextureFormat format) {
    const ShaderModule vertex = make_module(device, "clear", R"(
        @vertex fn main(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
            return vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i & 2u) * 2.0 - 1.0, 0.0, 1.0);
        })");
    const ShaderModule fragment =
        format != WGPUTextureFormat_Undefined
            ? make_module(device, "clear", "@fragment fn main() -> @location(0) vec4f { return vec4f(); }")
            : nullptr;
    return make_render_pipeline(device, nullptr, vertex.get(), fragment.get(), format, false,
                                WGPUCompareFunction_Always);
}

} // namespace ooze::webgpu
