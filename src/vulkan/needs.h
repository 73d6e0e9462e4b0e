// What Ooze needs of a device, as ooze/vulkan.h states it.
#pragma once

#include <string>
#include <vector>

#include "vulkan/functions.h"

namespace ooze::vulkan {

inline constexpr uint32_t kMostGroupSize = 256, kMostSharedMemory = 32768, kMostStorageBuffers = 16;

struct DeviceInfo {
    DeviceInfo() = default;
    DeviceInfo(const InstanceFunctions& vk, VkPhysicalDevice device);

    /// The first thing that it lacks, with this family for its queue; empty if it can run the library's kernels.
    std::string lack() const;
    /// Whether it can run OOZE_GPU_DRAW as well.
    bool can_draw() const;

    VkPhysicalDevice handle = VK_NULL_HANDLE;
    VkPhysicalDeviceProperties properties{};
    VkPhysicalDeviceFeatures features{};
    VkPhysicalDeviceMemoryProperties memory{};
    std::vector<VkQueueFamilyProperties> families;
    uint32_t queue_family = 0;
};

} // namespace ooze::vulkan
