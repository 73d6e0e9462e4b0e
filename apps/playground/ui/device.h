#pragma once

#include <vulkan/vulkan.h>

#include <atomic>
#include <functional>

#include "playground/ui/window.h"
#include "stage/handles.h"

namespace playground {

/// Throws on failure, with a message that names `to_do`.
void check_vulkan(VkResult result, const char* to_do);

/// The best Vulkan device that can show a window, with Ooze's runner on it.
class WindowDevice {
public:
    /// With `validate`, each validation message is printed and counted in `messages`.
    WindowDevice(const AppWindow& window, bool validate, std::atomic<int>& messages);
    ~WindowDevice() { destroy(); }
    WindowDevice(const WindowDevice&) = delete;
    WindowDevice& operator=(const WindowDevice&) = delete;

    VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted) const;
    /// Records commands, runs them, and waits for them.
    void run(const std::function<void(VkCommandBuffer)>& record, VkSemaphore after = {}, VkSemaphore done = {}) const;

    VkInstance instance{};
    VkSurfaceKHR surface{};
    VkPhysicalDevice physical{};
    uint32_t family = 0;
    VkDevice handle{};
    VkQueue queue{};
    std::string name;
    bool is_hardware = false;
    stage::VulkanHandle ooze;

private:
    void create_instance(bool validate, std::atomic<int>& messages);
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
std::vector<Item> enumerate(const auto& list, auto... arguments) {
    uint32_t count = 0;
    list(arguments..., &count, nullptr);
    std::vector<Item> items(count);
    list(arguments..., &count, items.data());
    return items;
}

} // namespace playground
