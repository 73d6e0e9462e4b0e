#include "vulkan/instance.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "vulkan/error.h"

namespace ooze::vulkan {
namespace {

template <class Function>
Function instance_function(VkInstance instance, const char* name) {
    return reinterpret_cast<Function>(open_loader()(instance, name));
}

int rank_of(const DeviceInfo& device) {
    switch (device.properties.deviceType) {
        case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 0;
        case VK_PHYSICAL_DEVICE_TYPE_CPU: return 2;
        default: return 1;
    }
}

} // namespace

VulkanInstance::VulkanInstance(bool validate) {
    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Ooze", .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    const char* const layer = "VK_LAYER_KHRONOS_validation";
    std::vector<const char*> extensions;
    // The loader hides MoltenVK from a program that does not ask for it.
    if (lists_extension(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME,
                        instance_function<PFN_vkEnumerateInstanceExtensionProperties>(
                            VK_NULL_HANDLE, "vkEnumerateInstanceExtensionProperties"))) {
        create.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
        extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    }
    const VkValidationFeatureEnableEXT synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                              .enabledValidationFeatureCount = 1,
                                              .pEnabledValidationFeatures = &synchronization};
    if (validate) {
        create.pNext = &features;
        create.enabledLayerCount = 1;
        create.ppEnabledLayerNames = &layer;
        extensions.insert(extensions.end(),
                          {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
    }
    create.enabledExtensionCount = uint32_t(extensions.size());
    create.ppEnabledExtensionNames = extensions.data();
    check(instance_function<PFN_vkCreateInstance>(VK_NULL_HANDLE, "vkCreateInstance")(&create, nullptr, &handle_),
          "start");
    vk_.load(open_loader(), handle_);
    if (!validate) return;

    const VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = on_message,
        .pUserData = this};
    check(instance_function<PFN_vkCreateDebugUtilsMessengerEXT>(handle_, "vkCreateDebugUtilsMessengerEXT")(
              handle_, &messenger, nullptr, &messenger_),
          "listen to the validation layer");
}

VulkanInstance::~VulkanInstance() {
    if (messenger_ != VK_NULL_HANDLE) {
        instance_function<PFN_vkDestroyDebugUtilsMessengerEXT>(handle_, "vkDestroyDebugUtilsMessengerEXT")(
            handle_, messenger_, nullptr);
    }
    vk_.vkDestroyInstance(handle_, nullptr);
    // Messages from shutting down are printed, since no call is left to fail.
    if (!messages_.empty()) fmt::print(stderr, "Vulkan validation: {}\n", messages_);
}

std::vector<DeviceInfo> VulkanInstance::devices() const {
    uint32_t count = 0;
    if (vk_.vkEnumeratePhysicalDevices(handle_, &count, nullptr) != VK_SUCCESS) return {};
    std::vector<VkPhysicalDevice> handles(count);
    check(vk_.vkEnumeratePhysicalDevices(handle_, &count, handles.data()), "list its devices");

    std::vector<DeviceInfo> devices;
    for (VkPhysicalDevice handle : handles) {
        DeviceInfo device(vk_, handle);
        constexpr VkQueueFlags kNeeded = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
        while (device.queue_family < device.families.size() &&
               !(device.missing_requirement().empty() &&
                 (device.families[device.queue_family].queueFlags & kNeeded) == kNeeded))
            ++device.queue_family;
        if (device.queue_family < device.families.size()) devices.push_back(device);
    }
    std::ranges::stable_sort(devices, {},
                             [](const DeviceInfo& device) { return std::pair(!device.can_draw(), rank_of(device)); });
    return devices;
}

void VulkanInstance::check_messages() {
    const std::scoped_lock lock(messages_mutex_);
    if (!messages_.empty()) throw Error(OOZE_GPU_ERROR, "Vulkan validation: " + std::exchange(messages_, {}));
}

VkBool32 VulkanInstance::on_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                    VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                    const VkDebugUtilsMessengerCallbackDataEXT* data, void* user) {
    constexpr size_t kMaxMessageBytes = 4000;
    auto& self = *static_cast<VulkanInstance*>(user);
    const std::scoped_lock lock(self.messages_mutex_);
    if (self.messages_.size() < kMaxMessageBytes) self.messages_.append(data->pMessage).append("\n");
    return VK_FALSE;
}

} // namespace ooze::vulkan
