#include "vulkan/device_info.h"

#include <fmt/format.h>

#include <tuple>

namespace ooze::vulkan {

DeviceInfo::DeviceInfo(const InstanceFunctions& vk, VkPhysicalDevice device) : handle(device) {
    vk.vkGetPhysicalDeviceProperties(handle, &properties);
    vk.vkGetPhysicalDeviceFeatures(handle, &features);
    vk.vkGetPhysicalDeviceMemoryProperties(handle, &memory);
    uint32_t count = 0;
    vk.vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, nullptr);
    families.resize(count);
    vk.vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, families.data());
}

std::string DeviceInfo::missing_requirement() const {
    if (properties.apiVersion < VK_API_VERSION_1_1) return "Vulkan 1.1";
    if (features.shaderStorageImageExtendedFormats == VK_FALSE) return "the feature shaderStorageImageExtendedFormats";
    const VkQueueFamilyProperties& family = families.at(queue_family);
    if ((family.queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) return fmt::format("compute in queue family {}", queue_family);
    const VkPhysicalDeviceLimits& limits = properties.limits;
    for (const auto& [name, has, needed] :
         {std::tuple("maxComputeWorkGroupInvocations", limits.maxComputeWorkGroupInvocations, kMaxGroupSize),
          std::tuple("maxComputeWorkGroupSize[0]", limits.maxComputeWorkGroupSize[0], kMaxGroupSize),
          std::tuple("maxComputeSharedMemorySize", limits.maxComputeSharedMemorySize, kMaxSharedMemory),
          std::tuple("maxPerStageDescriptorStorageBuffers", limits.maxPerStageDescriptorStorageBuffers,
                     kMaxStorageBuffers)}) {
        if (has < needed) return fmt::format("a {} of {}, where it has {}", name, needed, has);
    }
    return {};
}

bool DeviceInfo::can_draw() const {
    return properties.apiVersion >= VK_API_VERSION_1_3 &&
           (families.at(queue_family).queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0;
}

} // namespace ooze::vulkan
