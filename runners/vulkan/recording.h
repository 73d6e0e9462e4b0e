#pragma once

#include <ooze/gpu.h>

#include <span>

#include "vulkan/device.h"

namespace ooze::vulkan {

/// A command buffer, and the descriptor sets that it binds.
class CommandRecording {
public:
    CommandRecording(const VulkanDevice& device, VkCommandBufferLevel level) : device_(device), level_(level) {}
    ~CommandRecording();
    CommandRecording(const CommandRecording&) = delete;
    CommandRecording& operator=(const CommandRecording&) = delete;

    /// Drops the recorded commands and descriptor sets, and makes room for the sets of `list`.
    void reset(std::span<const OozeGpuCommand> list);
    void begin(VkCommandBufferUsageFlags usage);
    void end();
    VkCommandBuffer commands() const { return commands_; }
    VkDescriptorSet new_set(VkDescriptorSetLayout layout);

private:
    void reset_commands();
    void reset_sets(uint32_t descriptors);

    const VulkanDevice& device_;
    VkCommandBufferLevel level_;
    VkCommandPool command_pool_ = VK_NULL_HANDLE;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    VkDescriptorPool descriptor_pool_ = VK_NULL_HANDLE;
    uint32_t descriptor_capacity_ = 0;
};

} // namespace ooze::vulkan
