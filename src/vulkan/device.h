#pragma once

#include <volk.h>

#include <mutex>
#include <string>
#include <vector>

namespace ooze::vulkan {

/// Throws an Error that says what was being done.
void check(VkResult result, const char* doing);

struct DeviceInfo {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    uint32_t queue_family;
};

class Instance {
public:
    explicit Instance(bool validate);
    ~Instance();
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;

    /// Those that can run Ooze, best first.
    std::vector<DeviceInfo> devices() const;
    /// Throws what the validation layer has said since the last call.
    void check_messages();

private:
    static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                     VkDebugUtilsMessageTypeFlagsEXT type,
                                                     const VkDebugUtilsMessengerCallbackDataEXT* data, void* user);

    VkInstance handle_ = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
    std::mutex messages_mutex_;
    std::string messages_;
};

/// A logical device with one queue.
struct Device {
    Device(int index, bool validate);
    ~Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    /// Memory with all of `required`, and with `preferred` too if there is such.
    VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                            VkMemoryPropertyFlags preferred) const;

    Instance instance;
    DeviceInfo info{};
    VkPhysicalDeviceMemoryProperties memory{};
    VkDevice handle = VK_NULL_HANDLE;
    VkQueue queue = VK_NULL_HANDLE;
    VolkDeviceTable vk{};
};

} // namespace ooze::vulkan
