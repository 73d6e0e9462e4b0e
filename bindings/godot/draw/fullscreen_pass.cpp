#include "draw/fullscreen_pass.h"

#include <godot_shaders.h>

#include "device/spirv.h"

namespace godot {

FullscreenPass::FullscreenPass(const Variant& device, const OozeGpuShader& fragment_shader) : device_(device) {
    const Variant code =
        Variant::create("RDShaderSPIRV", {{"bytecode_vertex", bytecode_of(shaders::fullscreen_triangle_vert)},
                                          {"bytecode_fragment", bytecode_of(fragment_shader)}});
    shader_ = {device, device.call("shader_create_from_spirv", code, fragment_shader.name)};
}

Rid FullscreenPass::framebuffer_of(Rid color, Rid depth) {
    if (const auto found = framebuffers_.find({color, depth}); found != framebuffers_.end()) return found->second;
    std::erase_if(framebuffers_,
                  [&](const auto& entry) { return !device_.call("framebuffer_is_valid", entry.second).is_true(); });
    return framebuffers_[{color, depth}] =
               device_.call("framebuffer_create", depth ? Variant::array({color, depth}) : Variant::array({color}))
                   .rid();
}

void FullscreenPass::draw(GodotKernels& kernels, std::span<const OozeGpuBinding> bindings, Rid color, Rid depth,
                          int samples) {
    constexpr int kNoVertices = -1, kTriangles = 5, kAlwaysPass = 7;
    const Rid framebuffer = framebuffer_of(color, depth), set = kernels.uniform_set(*shader_, bindings);
    const auto format = device_.call("framebuffer_get_format", framebuffer).as<int64_t>();
    Rid& pipeline = pipelines_[format];
    if (!pipeline) {
        const Variant depth_state =
            Variant::create("RDPipelineDepthStencilState", {{"enable_depth_test", bool(depth)},
                                                            {"enable_depth_write", bool(depth)},
                                                            {"depth_compare_operator", kAlwaysPass}});
        const Variant blend_state = Variant::create("RDPipelineColorBlendState");
        blend_state.call("set_attachments", Variant::array({Variant::create("RDPipelineColorBlendStateAttachment")}));
        pipeline = device_
                       .call("render_pipeline_create", *shader_, format, kNoVertices, kTriangles,
                             Variant::create("RDPipelineRasterizationState"),
                             Variant::create("RDPipelineMultisampleState", {{"sample_count", samples}}), depth_state,
                             blend_state)
                       .rid();
    }
    const Variant list = device_.call("draw_list_begin", framebuffer);
    device_.call("draw_list_bind_render_pipeline", list, pipeline);
    device_.call("draw_list_bind_uniform_set", list, set, 0);
    device_.call("draw_list_draw", list, false, 1, 3);
    device_.call("draw_list_end");
}

} // namespace godot
