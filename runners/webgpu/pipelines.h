#pragma once

#include <map>
#include <tuple>

#include "webgpu/resources.h"
#include "webgpu/shader_layout.h"

namespace ooze::webgpu {

/// A command's constants are a uniform block in group 1, at a multiple of this offset.
constexpr uint32_t kConstantsStride = 256, kMaxConstantBytes = 128;

/// Copies the RGBA16F image in slot 0 to that in slot 1, in groups of 16 by 16 pixels.
inline constexpr OozeGpuShader kCopyImage = {"copy_image"};

struct Pipeline {
    std::vector<WGPUBindGroupLayoutEntry> entries;
    BindGroupLayout layout;
    std::shared_ptr<ComputePipeline> compute = std::make_shared<ComputePipeline>(); ///< shared with its compilation
    RenderPipeline render, clearing;
    std::map<std::vector<OozeGpuId>, BindGroup> groups; ///< by the resource of each entry
    std::vector<uint32_t> copied_slots;                 ///< the images that the shader both reads and writes
};

/// The pipelines of all shaders, and their bind groups.
class Pipelines {
public:
    Pipelines(const OozeWebGpuDef& def, Resources& resources);

    /// In a browser, the kernels compile in the background.
    void compile_kernels();
    int kernels_compiling() const { return *compiling_; }
    Pipeline& for_dispatch(const OozeGpuShader& shader, std::span<const OozeGpuBinding> bindings);
    Pipeline& for_draw(const OozeGpuDraw& draw);
    WGPUBindGroup group_for(Pipeline& pipeline, std::span<const OozeGpuBinding> bindings);
    /// Drops the bind groups that hold a resource.
    void forget(OozeGpuId resource);
    BindGroup constants_group(WGPUBuffer buffer) const;

private:
    ShaderModule load(const OozeGpuShader& shader, uint64_t stage, std::span<const OozeGpuBinding> bindings,
                      Pipeline& pipeline) const;
    PipelineLayout lay_out(Pipeline& pipeline) const;
    /// Calls create() with the descriptor of a compute shader's pipeline.
    void describe(const OozeGpuShader& shader, std::span<const OozeGpuBinding> bindings, Pipeline& pipeline,
                  const auto& create) const;

    OozeWebGpuDef def_;
    Resources& resources_;
    Sampler nearest_, linear_;
    BindGroupLayout constants_layout_;
    std::unordered_map<const OozeGpuShader*, const char*> kernel_codes_;
    /// By the shaders, and for a draw its colour format and blend mode.
    std::map<std::tuple<const OozeGpuShader*, const OozeGpuShader*, int, int>, Pipeline> pipelines_;
    std::vector<OozeGpuId> key_;
    std::shared_ptr<int> compiling_ = std::make_shared<int>();
};

/// Throws if no binding has the slot.
OozeGpuId resource_at(uint32_t slot, std::span<const OozeGpuBinding> bindings);

} // namespace ooze::webgpu
