#pragma once

#include <ooze/vulkan.h>

#include <bit>
#include <optional>

#include "vulkan/instance.h"

namespace ooze::vulkan {

/// Converts a number from the C API to a Vulkan handle. Non-dispatchable handles have 64 bits on every platform.
template <class Handle>
Handle from_number(uint64_t number) {
    return std::bit_cast<Handle>(number);
}

/// A logical device with one queue: the host's, or the runner's own.
struct VulkanDevice {
    explicit VulkanDevice(const OozeVulkanDef& def);
    ~VulkanDevice();
    VulkanDevice(const VulkanDevice&) = delete;
    VulkanDevice& operator=(const VulkanDevice&) = delete;

    /// Allocates memory with all of the `required` properties, and the `preferred` ones too if such a type has room.
    VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                            VkMemoryPropertyFlags preferred) const;

    /// A checksum, and then the pipeline cache's data. Drivers check only the header of such data.
    std::string save_pipelines() const;

    std::optional<VulkanInstance> own_instance; ///< empty when the device is the host's
    InstanceFunctions instance_vk;
    DeviceInfo info;
    VkDevice handle = VK_NULL_HANDLE;
    VkQueue queue = VK_NULL_HANDLE;
    VkPipelineCache pipeline_cache = VK_NULL_HANDLE;
    DeviceFunctions vk;

private:
    void borrow(const OozeVulkanDef& def);
    void open(int index, bool validate);
    void make_pipeline_cache(std::string_view saved);

    VkPipelineCache own_pipeline_cache_ = VK_NULL_HANDLE;
};

} // namespace ooze::vulkan
