#pragma once

#include <ooze/gpu.h>

#include <map>
#include <tuple>

#include "vulkan/device.h"

namespace ooze::vulkan {

struct Pipeline {
    VkPipeline handle = VK_NULL_HANDLE;
    VkPipelineLayout layout = VK_NULL_HANDLE;
    VkDescriptorSetLayout set_layout = VK_NULL_HANDLE;
    VkShaderStageFlags stages = 0;
    VkPipelineBindPoint bind_point = VK_PIPELINE_BIND_POINT_COMPUTE;
};

VkDescriptorType descriptor_type(OozeGpuUse use);

/// Makes each pipeline when it is first used, with the layout of that use's arguments.
class Pipelines {
public:
    explicit Pipelines(const Device& device) : device_(device) {}
    ~Pipelines();
    Pipelines(const Pipelines&) = delete;
    Pipelines& operator=(const Pipelines&) = delete;

    const Pipeline& for_dispatch(const OozeGpuDispatch& dispatch);
    const Pipeline& for_draw(const OozeGpuDraw& draw, VkFormat color_format);
    VkSampler sampler(VkFilter filter);

private:
    void make_layout(Pipeline& pipeline, const OozeGpuArguments& arguments) const;
    VkPipelineShaderStageCreateInfo stage(const OozeGpuShader* shader, VkShaderStageFlagBits kind);

    const Device& device_;
    std::map<std::tuple<const OozeGpuShader*, const OozeGpuShader*, VkFormat, OozeGpuBlend>, Pipeline> pipelines_;
    std::map<const OozeGpuShader*, VkShaderModule> modules_;
    std::map<VkFilter, VkSampler> samplers_;
};

} // namespace ooze::vulkan
