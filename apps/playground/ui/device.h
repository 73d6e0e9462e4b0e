#pragma once

#include <vulkan/vulkan.h>

#include <atomic>
#include <functional>

#include "playground/ui/window.h"
#include "stage/handles.h"

namespace playground {

/// Throws on failure, with the message "Vulkan cannot <action>" and the cause.
void check_vulkan(VkResult result, const char* action);

/// The best Vulkan device that can show a window, with Ooze's runner on it.
class WindowDevice {
public:
    /// With `validate`, each validation message is printed and counted in `message_count`.
    WindowDevice(const AppWindow& window, bool validate, std::atomic<int>& message_count);
    ~WindowDevice() { destroy(); }
    WindowDevice(const WindowDevice&) = delete;
    WindowDevice& operator=(const WindowDevice&) = delete;

    VkDeviceMemory allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags wanted) const;
    /// Records commands, submits them, and waits for them to finish. Either semaphore may be null.
    void run(const std::function<void(VkCommandBuffer)>& record, VkSemaphore wait_semaphore = {},
             VkSemaphore signal_semaphore = {}) const;

    VkInstance instance{};
    VkSurfaceKHR surface{};
    VkPhysicalDevice physical{};
    uint32_t family = 0; ///< the index of the queue family
    VkDevice handle{};
    VkQueue queue{};
    std::string name;
    bool is_hardware = false;
    stage::VulkanHandle ooze_runner; ///< executes the library's GPU commands on this device

private:
    void create_instance(bool validate, std::atomic<int>& message_count);
    void choose_device();
    void open_device();
    void destroy();

    VkDebugUtilsMessengerEXT messenger_{};
    VkCommandPool pool_{};
    VkCommandBuffer commands_{};
    VkFence fence_{};
};

/// Collects the items of one of Vulkan's count-then-fill functions.
template <class Item>
std::vector<Item> enumerate(const auto& vulkan_function, auto... arguments) {
    uint32_t count = 0;
    vulkan_function(arguments..., &count, nullptr);
    std::vector<Item> items(count);
    vulkan_function(arguments..., &count, items.data());
    return items;
}

} // namespace playground
