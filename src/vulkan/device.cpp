#include "vulkan/device.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.h"

namespace ooze::vulkan {
namespace {

constexpr const char* kInstallHint = "on Debian, install libvulkan1 and a driver such as mesa-vulkan-drivers";

/// volk keeps instance functions in globals. They are the loader's trampolines, which serve every instance.
void load_instance_functions(VkInstance instance) {
    static std::once_flag once;
    std::call_once(once, volkLoadInstanceOnly, instance);
}

template <class Function>
Function instance_function(VkInstance instance, const char* name) {
    return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance, name));
}

int rank_of(const DeviceInfo& device) {
    switch (device.properties.deviceType) {
        case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 0;
        case VK_PHYSICAL_DEVICE_TYPE_CPU: return 2;
        default: return 1;
    }
}

} // namespace

void check(VkResult result, const char* doing) {
    const auto failure = [&](const std::string& why) { return fmt::format("Vulkan could not {}: {}", doing, why); };
    switch (result) {
        case VK_SUCCESS: return;
        case VK_ERROR_OUT_OF_HOST_MEMORY: throw Error(OOZE_OUT_OF_MEMORY, failure("out of memory"));
        case VK_ERROR_OUT_OF_DEVICE_MEMORY: throw Error(OOZE_OUT_OF_MEMORY, failure("out of GPU memory"));
        case VK_ERROR_DEVICE_LOST: throw Error(OOZE_GPU_ERROR, failure("the device was lost"));
        case VK_ERROR_LAYER_NOT_PRESENT: throw Error(OOZE_GPU_ERROR, failure("the validation layer is not installed"));
        case VK_ERROR_INCOMPATIBLE_DRIVER:
            throw Error(OOZE_GPU_ERROR, failure(std::string("no driver; ") + kInstallHint));
        default: throw Error(OOZE_GPU_ERROR, failure(fmt::format("error {}", int(result))));
    }
}

Instance::Instance(bool validate) {
    static const VkResult loader = volkInitialize();
    if (loader != VK_SUCCESS) throw Error(OOZE_GPU_ERROR, std::string("there is no Vulkan loader; ") + kInstallHint);

    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Ooze", .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    const char* const layer = "VK_LAYER_KHRONOS_validation";
    const std::array extensions = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    const VkValidationFeatureEnableEXT synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                              .enabledValidationFeatureCount = 1,
                                              .pEnabledValidationFeatures = &synchronization};
    if (validate) {
        create.pNext = &features;
        create.enabledLayerCount = 1;
        create.ppEnabledLayerNames = &layer;
        create.enabledExtensionCount = uint32_t(extensions.size());
        create.ppEnabledExtensionNames = extensions.data();
    }
    check(vkCreateInstance(&create, nullptr, &handle_), "start");
    load_instance_functions(handle_);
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

Instance::~Instance() {
    if (messenger_ != VK_NULL_HANDLE) {
        instance_function<PFN_vkDestroyDebugUtilsMessengerEXT>(handle_, "vkDestroyDebugUtilsMessengerEXT")(
            handle_, messenger_, nullptr);
    }
    vkDestroyInstance(handle_, nullptr);
    // Those from shutting down have no call left to fail.
    if (!messages_.empty()) fmt::print(stderr, "Vulkan validation: {}\n", messages_);
}

std::vector<DeviceInfo> Instance::devices() const {
    uint32_t count = 0;
    if (vkEnumeratePhysicalDevices(handle_, &count, nullptr) != VK_SUCCESS) return {};
    std::vector<VkPhysicalDevice> handles(count);
    check(vkEnumeratePhysicalDevices(handle_, &count, handles.data()), "list its devices");

    std::vector<DeviceInfo> devices;
    for (VkPhysicalDevice handle : handles) {
        DeviceInfo device = {.handle = handle};
        vkGetPhysicalDeviceProperties(handle, &device.properties);
        vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, nullptr);
        std::vector<VkQueueFamilyProperties> families(count);
        vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, families.data());
        const auto family = std::ranges::find_if(families, [](const VkQueueFamilyProperties& f) {
            return (f.queueFlags & VK_QUEUE_GRAPHICS_BIT) && (f.queueFlags & VK_QUEUE_COMPUTE_BIT) &&
                   f.timestampValidBits > 0;
        });
        device.queue_family = uint32_t(family - families.begin());
        if (family != families.end() && device.properties.apiVersion >= VK_API_VERSION_1_3) devices.push_back(device);
    }
    std::ranges::stable_sort(devices, {}, rank_of);
    return devices;
}

void Instance::check_messages() {
    const std::scoped_lock lock(messages_mutex_);
    if (!messages_.empty()) throw Error(OOZE_GPU_ERROR, "Vulkan validation: " + std::exchange(messages_, {}));
}

VkBool32 Instance::on_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                              VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                              const VkDebugUtilsMessengerCallbackDataEXT* data, void* user) {
    constexpr size_t kEnoughText = 4000;
    auto& self = *static_cast<Instance*>(user);
    const std::scoped_lock lock(self.messages_mutex_);
    if (self.messages_.size() < kEnoughText) self.messages_.append(data->pMessage).append("\n");
    return VK_FALSE;
}

Device::Device(int index, bool validate) : instance(validate) {
    const std::vector<DeviceInfo> devices = instance.devices();
    if (devices.empty()) throw Error(OOZE_GPU_ERROR, std::string("there is no Vulkan 1.3 device; ") + kInstallHint);
    if (index < 0 || index >= int(devices.size())) {
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("device is {} but must be from 0 to {}", index, devices.size() - 1),
                    "device");
    }
    info = devices[index];
    vkGetPhysicalDeviceMemoryProperties(info.handle, &memory);

    const float priority = 1;
    const VkDeviceQueueCreateInfo one_queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                               .queueFamilyIndex = info.queue_family,
                                               .queueCount = 1,
                                               .pQueuePriorities = &priority};
    const VkPhysicalDeviceFeatures features = {.shaderStorageImageExtendedFormats = VK_TRUE};
    const VkPhysicalDeviceVulkan13Features newer = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                    .dynamicRendering = VK_TRUE};
    const VkDeviceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .pNext = &newer,
                                       .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &one_queue,
                                       .pEnabledFeatures = &features};
    check(vkCreateDevice(info.handle, &create, nullptr, &handle), "open the device");
    volkLoadDeviceTable(&vk, handle);
    vk.vkGetDeviceQueue(handle, info.queue_family, 0, &queue);
}

Device::~Device() { vk.vkDestroyDevice(handle, nullptr); }

VkDeviceMemory Device::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                                VkMemoryPropertyFlags preferred) const {
    for (const VkMemoryPropertyFlags wanted : {required | preferred, required}) {
        for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            if ((needs.memoryTypeBits >> type & 1) == 0 || (memory.memoryTypes[type].propertyFlags & wanted) != wanted)
                continue;
            const VkMemoryAllocateInfo request = {
                .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type};
            VkDeviceMemory allocated = VK_NULL_HANDLE;
            check(vk.vkAllocateMemory(handle, &request, nullptr, &allocated), "allocate memory");
            return allocated;
        }
    }
    throw Error(OOZE_GPU_ERROR, "the Vulkan device has no suitable kind of memory");
}

} // namespace ooze::vulkan
