#pragma once

#include <mutex>

#include "vulkan/device_info.h"

namespace ooze::vulkan {

/// A Vulkan instance that the runner creates through the system's loader.
class VulkanInstance {
public:
    explicit VulkanInstance(bool validate);
    ~VulkanInstance();
    VulkanInstance(const VulkanInstance&) = delete;
    VulkanInstance& operator=(const VulkanInstance&) = delete;

    VkInstance handle() const { return handle_; }
    const InstanceFunctions& functions() const { return vk_; }
    /// The devices that can run the library's kernels. Those that can also draw come first, and then the fastest.
    std::vector<DeviceInfo> devices() const;
    /// Throws if the validation layer has reported anything since the last call.
    void check_messages();

private:
    static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                     VkDebugUtilsMessageTypeFlagsEXT type,
                                                     const VkDebugUtilsMessengerCallbackDataEXT* data, void* user);

    VkInstance handle_ = VK_NULL_HANDLE;
    InstanceFunctions vk_;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
    std::mutex messages_mutex_;
    std::string messages_;
};

} // namespace ooze::vulkan
