// The device requirements that ooze/vulkan.h states.
#pragma once

#include <string>
#include <vector>

#include "vulkan/functions.h"

namespace ooze::vulkan {

inline constexpr uint32_t kMaxGroupSize = 256, kMaxSharedMemory = 16384, kMaxStorageBuffers = 13;

struct DeviceInfo {
    DeviceInfo() = default;
    DeviceInfo(const InstanceFunctions& vk, VkPhysicalDevice device);

    /// The first requirement that the device and `queue_family` do not meet. Empty if they can run the library's
    /// kernels.
    std::string missing_requirement() const;
    /// 0 if the queue has no timestamps.
    uint32_t timestamp_bits() const { return families.at(queue_family).timestampValidBits; }
    /// Whether the device can also run OOZE_GPU_DRAW.
    bool can_draw() const;

    VkPhysicalDevice handle = VK_NULL_HANDLE;
    VkPhysicalDeviceProperties properties{};
    VkPhysicalDeviceFeatures features{};
    VkPhysicalDeviceMemoryProperties memory{};
    std::vector<VkQueueFamilyProperties> families;
    uint32_t queue_family = 0;
};

} // namespace ooze::vulkan
