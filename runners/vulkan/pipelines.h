#pragma once

#include <ooze/gpu.h>

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include "vulkan/device.h"

namespace ooze::vulkan {

struct Pipeline {
    bool has_slot(uint32_t slot) const { return std::ranges::find(slots, slot) != slots.end(); }
    VkDescriptorType type_for(OozeGpuUse use) const;

    VkPipeline handle = VK_NULL_HANDLE;
    VkPipelineLayout layout = VK_NULL_HANDLE;
    VkDescriptorSetLayout set_layout = VK_NULL_HANDLE;
    VkShaderStageFlags stages = 0;
    VkPipelineBindPoint bind_point = VK_PIPELINE_BIND_POINT_COMPUTE;
    std::vector<uint32_t> slots;
    uint32_t constant_size = 0;
    bool has_uniforms_in_storage = false; ///< see lavapipe.h
};

/// A cache of pipelines. The library's kernels take their layouts from the kernel table; any other shader takes its
/// layout from the arguments of its first use.
class PipelineCache {
public:
    explicit PipelineCache(const VulkanDevice& device) : device_(device) {}
    ~PipelineCache();
    PipelineCache(const PipelineCache&) = delete;
    PipelineCache& operator=(const PipelineCache&) = delete;

    /// Compiles all of the library's kernels now, on several threads.
    void compile_kernels();
    /// Likewise compiles those that the commands use. Call it before for_dispatch().
    void compile_kernels_of(std::span<const OozeGpuCommand> commands);
    const Pipeline& for_dispatch(const OozeGpuDispatch& dispatch);
    const Pipeline& for_draw(const OozeGpuDraw& draw, VkFormat color_format);
    VkSampler sampler(VkFilter filter);

private:
    Pipeline& compute_pipeline(const OozeGpuShader* shader);
    void compile(std::span<const OozeGpuKernel* const> kernels);
    void make_layout(Pipeline& pipeline, std::span<const OozeGpuSlot> slots, uint32_t constant_size) const;
    VkPipelineShaderStageCreateInfo stage(const OozeGpuShader* shader, VkShaderStageFlagBits kind,
                                          const Pipeline& pipeline);

    const VulkanDevice& device_;
    std::map<std::tuple<const OozeGpuShader*, const OozeGpuShader*, VkFormat, OozeGpuBlend>, Pipeline> pipelines_;
    std::map<const OozeGpuShader*, VkShaderModule> modules_;
    std::map<VkFilter, VkSampler> samplers_;
};

} // namespace ooze::vulkan
