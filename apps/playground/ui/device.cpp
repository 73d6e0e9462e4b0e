#include "playground/ui/device.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <algorithm>

namespace playground {
namespace {

constexpr const char* kInstallHint = "install a driver for your GPU, or mesa-vulkan-drivers to draw without one";

VkBool32 on_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/, VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                    const VkDebugUtilsMessengerCallbackDataEXT* data, void* message_count) {
    fmt::print(stderr, "Vulkan validation: {}\n", data->pMessage);
    ++*static_cast<std::atomic<int>*>(message_count);
    return VK_FALSE;
}

bool has_extension(const std::vector<VkExtensionProperties>& listed, std::string_view name) {
    return std::ranges::any_of(listed, [&](const VkExtensionProperties& each) { return name == each.extensionName; });
}

} // namespace

void check_vulkan(VkResult result, const char* action) {
    if (result >= VK_SUCCESS) return;
    const char* cause = result == VK_ERROR_DEVICE_LOST            ? "the device was lost"
                        : result == VK_ERROR_OUT_OF_DEVICE_MEMORY ? "the GPU is out of memory"
                        : result == VK_ERROR_LAYER_NOT_PRESENT    ? "the validation layer is not installed"
                        : result == VK_ERROR_INCOMPATIBLE_DRIVER  ? kInstallHint
                                                                  : "it failed";
    throw std::runtime_error(fmt::format("Vulkan cannot {}: {} (VkResult {})", action, cause, int(result)));
}

WindowDevice::WindowDevice(const AppWindow& window, bool validate, std::atomic<int>& message_count) {
    try {
        create_instance(validate, message_count);
        check_vulkan(glfwCreateWindowSurface(instance, window.handle(), nullptr, &surface), "draw in the window");
        choose_device();
        open_device();
    } catch (...) {
        destroy();
        throw;
    }
}

void WindowDevice::create_instance(bool validate, std::atomic<int>& message_count) {
    uint32_t count = 0;
    const char** needed = glfwGetRequiredInstanceExtensions(&count);
    if (needed == nullptr)
        throw std::runtime_error(std::string("no Vulkan driver can draw in a window; ") + kInstallHint);
    std::vector<const char*> extensions(needed, needed + count);
    // The loader hides MoltenVK from a program that does not ask for it.
    const bool has_portability =
        has_extension(enumerate<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr),
                      VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    if (has_portability) extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    if (validate)
        extensions.insert(extensions.end(),
                          {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
    const char* const layer = "VK_LAYER_KHRONOS_validation";
    const VkValidationFeatureEnableEXT synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                              .enabledValidationFeatureCount = 1,
                                              .pEnabledValidationFeatures = &synchronization};
    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Ooze", .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = validate ? &features : nullptr,
        .flags = has_portability ? VkInstanceCreateFlags(VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR) : 0,
        .pApplicationInfo = &application,
        .enabledLayerCount = uint32_t(validate),
        .ppEnabledLayerNames = &layer,
        .enabledExtensionCount = uint32_t(extensions.size()),
        .ppEnabledExtensionNames = extensions.data()};
    check_vulkan(vkCreateInstance(&create, nullptr, &instance), "start");
    if (!validate) return;
    const VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = on_message,
        .pUserData = &message_count};
    const auto create_messenger =
        PFN_vkCreateDebugUtilsMessengerEXT(vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"));
    check_vulkan(create_messenger(instance, &messenger, nullptr, &messenger_), "listen to the validation layer");
}

void WindowDevice::choose_device() {
    constexpr VkQueueFlags kNeeded = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    int best = 0;
    for (VkPhysicalDevice device : enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance)) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(device, &properties);
        const int score = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3
                          : properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU        ? 1
                                                                                        : 2;
        const auto families = enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
        for (uint32_t i = 0; i < families.size() && score > best && properties.apiVersion >= VK_API_VERSION_1_3; ++i) {
            VkBool32 can_show = VK_FALSE;
            vkGetPhysicalDeviceSurfaceSupportKHR(device, i, surface, &can_show);
            if (can_show == VK_FALSE || (families[i].queueFlags & kNeeded) != kNeeded) continue;
            best = score;
            physical = device;
            family = i;
            name = properties.deviceName;
            is_hardware = score > 1;
        }
    }
    if (best == 0)
        throw std::runtime_error(std::string("no Vulkan 1.3 device can draw in this window; ") + kInstallHint);
}

void WindowDevice::open_device() {
    const float priority = 1;
    const VkDeviceQueueCreateInfo one_queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                               .queueFamilyIndex = family,
                                               .queueCount = 1,
                                               .pQueuePriorities = &priority};
    const VkPhysicalDeviceFeatures features = {.shaderStorageImageExtendedFormats = VK_TRUE};
    const VkPhysicalDeviceVulkan13Features features_1_3 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = VK_TRUE};
    std::vector<const char*> extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME, "VK_KHR_portability_subset"};
    if (!has_extension(enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, physical, nullptr),
                       extensions.back()))
        extensions.pop_back();
    const VkDeviceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .pNext = &features_1_3,
                                       .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &one_queue,
                                       .enabledExtensionCount = uint32_t(extensions.size()),
                                       .ppEnabledExtensionNames = extensions.data(),
                                       .pEnabledFeatures = &features};
    check_vulkan(vkCreateDevice(physical, &create, nullptr, &handle), "open the device");
    vkGetDeviceQueue(handle, family, 0, &queue);

    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = family};
    check_vulkan(vkCreateCommandPool(handle, &pool, nullptr, &pool_), "make a command pool");
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
    check_vulkan(vkAllocateCommandBuffers(handle, &commands, &commands_), "make a command buffer");
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    check_vulkan(vkCreateFence(handle, &fence, nullptr, &fence_), "make a fence");

    OozeVulkanDef def;
    ooze_vulkan_def_init(&def, sizeof def);
    def.get_instance_proc_addr = reinterpret_cast<void (*)()>(vkGetInstanceProcAddr);
    def.instance = instance;
    def.physical_device = physical;
    def.device = handle;
    def.queue = queue;
    def.queue_family = family;
    def.lazy = int(!is_hardware); // a software driver would spend a minute compiling unused kernels
    ooze_runner = stage::open_vulkan(def);
}

void WindowDevice::destroy() {
    ooze_runner.reset();
    if (handle != VK_NULL_HANDLE) {
        vkDestroyFence(handle, fence_, nullptr);
        vkDestroyCommandPool(handle, pool_, nullptr);
        vkDestroyDevice(handle, nullptr);
    }
    if (surface != VK_NULL_HANDLE) vkDestroySurfaceKHR(instance, surface, nullptr);
    if (messenger_ != VK_NULL_HANDLE)
        PFN_vkDestroyDebugUtilsMessengerEXT(vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"))(
            instance, messenger_, nullptr);
    vkDestroyInstance(instance, nullptr);
}

VkDeviceMemory WindowDevice::allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags wanted) const {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    VkMemoryAllocateInfo request = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .allocationSize = requirements.size};
    // Vulkan guarantees a memory type for each combination of properties that is requested here.
    for (uint32_t& type = request.memoryTypeIndex; type + 1 < memory.memoryTypeCount; ++type) {
        if ((requirements.memoryTypeBits >> type & 1) != 0 &&
            (memory.memoryTypes[type].propertyFlags & wanted) == wanted)
            break;
    }
    VkDeviceMemory allocated{};
    check_vulkan(vkAllocateMemory(handle, &request, nullptr, &allocated), "allocate memory");
    return allocated;
}

void WindowDevice::run(const std::function<void(VkCommandBuffer)>& record, VkSemaphore wait_semaphore,
                       VkSemaphore signal_semaphore) const {
    check_vulkan(vkResetCommandPool(handle, pool_, 0), "reset its commands");
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check_vulkan(vkBeginCommandBuffer(commands_, &begin), "record commands");
    record(commands_);
    check_vulkan(vkEndCommandBuffer(commands_), "record commands");
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .waitSemaphoreCount = uint32_t(wait_semaphore != VK_NULL_HANDLE),
                                 .pWaitSemaphores = &wait_semaphore,
                                 .pWaitDstStageMask = &stages,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &commands_,
                                 .signalSemaphoreCount = uint32_t(signal_semaphore != VK_NULL_HANDLE),
                                 .pSignalSemaphores = &signal_semaphore};
    check_vulkan(vkQueueSubmit(queue, 1, &submit, fence_), "run commands");
    check_vulkan(vkWaitForFences(handle, 1, &fence_, VK_TRUE, UINT64_MAX), "finish its commands");
    check_vulkan(vkResetFences(handle, 1, &fence_), "reset a fence");
}

} // namespace playground
