#pragma once

#include <vulkan/vulkan.h>

#include <atomic>
#include <functional>

#include "playground/ui/window.h"
#include "stage/handles.h"

namespace playground {

/// Throws, saying what could not be done.
void check_vulkan(VkResult result, const char* to_do);

/// The best Vulkan device that can show a window, with Ooze's runner on it.
class Device {
public:
    /// With `validate`, each of the layer's messages is printed, and adds to `messages`.
    Device(const Window& window, bool validate, std::atomic<int>& messages);
    ~Device() { destroy(); }
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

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

/// All that one of Vulkan's functions lists.
template <class Item>
std::vector<Item> listed(const auto& list, auto... arguments) {
    uint32_t count = 0;
    list(arguments..., &count, nullptr);
    std::vector<Item> items(count);
    list(arguments..., &count, items.data());
    return items;
}

} // namespace playground
