#pragma once

#include <ooze/vulkan.h>

#include <bit>
#include <optional>

#include "vulkan/instance.h"

namespace ooze::vulkan {

/// A handle that the C API carries as a number. Vulkan gives it 64 bits everywhere.
template <class Handle>
Handle from_number(uint64_t number) {
    return std::bit_cast<Handle>(number);
}

/// A logical device with one queue: the host's, or the runner's own.
struct Device {
    explicit Device(const OozeVulkanDef& def);
    ~Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    /// Memory with all of `required`, and with `preferred` too if there is such.
    VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                            VkMemoryPropertyFlags preferred) const;

    std::optional<Instance> own_instance; ///< none for a host's device
    InstanceFunctions instance_vk;
    DeviceInfo info;
    VkDevice handle = VK_NULL_HANDLE;
    VkQueue queue = VK_NULL_HANDLE;
    VkPipelineCache pipeline_cache = VK_NULL_HANDLE;
    DeviceFunctions vk;

private:
    void borrow(const OozeVulkanDef& def);
    void open(int index, bool validate);
};

} // namespace ooze::vulkan
