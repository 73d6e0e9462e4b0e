#pragma once

#include <ooze/gpu.h>

#include <span>

#include "vulkan/device.h"

namespace ooze::vulkan {

/// A command buffer, and the descriptor sets that it binds.
class Recording {
public:
    Recording(const Device& device, VkCommandBufferLevel level) : device_(device), level_(level) {}
    ~Recording();
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;

    /// Drops the commands and the sets, and makes room for the sets of this list.
    void reset(std::span<const OozeGpuCommand> list);
    void begin(VkCommandBufferUsageFlags usage);
    void end();
    VkCommandBuffer commands() const { return commands_; }
    VkDescriptorSet new_set(VkDescriptorSetLayout layout);

private:
    void reset_commands();
    void reset_sets(uint32_t descriptors);

    const Device& device_;
    VkCommandBufferLevel level_;
    VkCommandPool command_pool_ = VK_NULL_HANDLE;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    VkDescriptorPool descriptor_pool_ = VK_NULL_HANDLE;
    uint32_t descriptor_capacity_ = 0;
};

} // namespace ooze::vulkan
