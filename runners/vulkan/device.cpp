#include "vulkan/device.h"

#include <fmt/format.h>

#include <utility>

#include "vulkan/error.h"

namespace ooze::vulkan {
namespace {

constexpr size_t kChecksumLength = 16;

std::string checksum_of(std::string_view bytes) { return fmt::format("{:016x}", std::hash<std::string_view>()(bytes)); }

} // namespace

VulkanDevice::VulkanDevice(const OozeVulkanDef& def) {
    const bool is_host_owned = def.get_instance_proc_addr || def.instance || def.physical_device || def.device ||
                               def.queue || def.pipeline_cache != 0;
    is_host_owned ? borrow(def) : open(def.device_index, def.validate != 0);
    const auto& [data, size] = def.saved_pipelines;
    if (pipeline_cache == VK_NULL_HANDLE)
        make_pipeline_cache({static_cast<const char*>(data), data != nullptr ? size : 0});
}

VulkanDevice::~VulkanDevice() {
    vk.vkDestroyPipelineCache(handle, own_pipeline_cache_, nullptr);
    if (own_instance) vk.vkDestroyDevice(handle, nullptr);
}

void VulkanDevice::borrow(const OozeVulkanDef& def) {
    for (const auto& [name, is_set] :
         {std::pair("get_instance_proc_addr", def.get_instance_proc_addr != nullptr),
          std::pair("instance", def.instance != nullptr), std::pair("physical_device", def.physical_device != nullptr),
          std::pair("device", def.device != nullptr), std::pair("queue", def.queue != nullptr)}) {
        if (!is_set)
            throw Error(OOZE_BAD_ARGUMENT, fmt::format("{} is null, but a host's device needs it", name), name);
    }
    if (def.validate != 0) {
        throw Error(OOZE_BAD_ARGUMENT, "validate is only for the runner's own device; add the layer to your instance",
                    "validate");
    }
    instance_vk.load(reinterpret_cast<PFN_vkGetInstanceProcAddr>(def.get_instance_proc_addr), def.instance);
    info = DeviceInfo(instance_vk, def.physical_device);
    if (def.queue_family >= info.families.size()) {
        throw Error(
            OOZE_BAD_ARGUMENT,
            fmt::format("queue_family is {} but must be from 0 to {}", def.queue_family, info.families.size() - 1),
            "queue_family");
    }
    info.queue_family = def.queue_family;
    if (const std::string missing = info.missing_requirement(); !missing.empty())
        throw Error(OOZE_GPU_ERROR,
                    fmt::format("{} cannot run Ooze, which needs {}", info.properties.deviceName, missing));
    handle = def.device;
    queue = def.queue;
    pipeline_cache = from_number<VkPipelineCache>(def.pipeline_cache);
    vk.load(instance_vk.vkGetDeviceProcAddr, handle);
}

void VulkanDevice::open(int index, bool validate) {
    instance_vk = own_instance.emplace(validate).functions();
    const std::vector<DeviceInfo> devices = own_instance->devices();
    if (devices.empty())
        throw Error(OOZE_GPU_ERROR, std::string("there is no suitable Vulkan device; ") + kInstallHint);
    if (index < 0 || index >= int(devices.size())) {
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("device_index is {} but must be from 0 to {}", index, devices.size() - 1),
                    "device_index");
    }
    info = devices[index];

    const float priority = 1;
    const VkDeviceQueueCreateInfo one_queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                               .queueFamilyIndex = info.queue_family,
                                               .queueCount = 1,
                                               .pQueuePriorities = &priority};
    const VkPhysicalDeviceFeatures features = {.shaderStorageImageExtendedFormats = VK_TRUE};
    const VkPhysicalDeviceVulkan13Features features_1_3 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = VK_TRUE};
    const char* const subset = "VK_KHR_portability_subset"; // must be enabled wherever it is listed
    const bool is_subset = lists_extension(subset, instance_vk.vkEnumerateDeviceExtensionProperties, info.handle);
    const VkDeviceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .pNext = info.can_draw() ? &features_1_3 : nullptr,
                                       .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &one_queue,
                                       .enabledExtensionCount = uint32_t(is_subset),
                                       .ppEnabledExtensionNames = &subset,
                                       .pEnabledFeatures = &features};
    check(instance_vk.vkCreateDevice(info.handle, &create, nullptr, &handle), "open the device");
    vk.load(instance_vk.vkGetDeviceProcAddr, handle);
    vk.vkGetDeviceQueue(handle, info.queue_family, 0, &queue);
}

// The runner works without a cache, so a failure to make one is not an error.
void VulkanDevice::make_pipeline_cache(std::string_view saved) {
    std::string_view data = saved.substr(std::min(saved.size(), kChecksumLength));
    if (!saved.starts_with(checksum_of(data))) data = {};
    const VkPipelineCacheCreateInfo create = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                              .initialDataSize = data.size(),
                                              .pInitialData = data.data()};
    if (vk.vkCreatePipelineCache(handle, &create, nullptr, &pipeline_cache) == VK_SUCCESS)
        own_pipeline_cache_ = pipeline_cache;
}

std::string VulkanDevice::save_pipelines() const {
    if (pipeline_cache == VK_NULL_HANDLE) return {};
    size_t size = 0;
    check(vk.vkGetPipelineCacheData(handle, pipeline_cache, &size, nullptr), "save its pipelines");
    std::string data(size, '\0');
    check(vk.vkGetPipelineCacheData(handle, pipeline_cache, &size, data.data()), "save its pipelines");
    data.resize(size);
    return checksum_of(data) + data;
}

VkDeviceMemory VulkanDevice::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                                      VkMemoryPropertyFlags preferred) const {
    const VkPhysicalDeviceMemoryProperties& memory = info.memory;
    VkResult result = VK_SUCCESS;
    for (const VkMemoryPropertyFlags wanted : {required | preferred, required}) {
        for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            if ((needs.memoryTypeBits >> type & 1) == 0 || (memory.memoryTypes[type].propertyFlags & wanted) != wanted)
                continue;
            const VkMemoryAllocateInfo request = {
                .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type};
            VkDeviceMemory allocated = VK_NULL_HANDLE;
            result = vk.vkAllocateMemory(handle, &request, nullptr, &allocated);
            if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY) continue;
            check(result, "allocate memory");
            return allocated;
        }
    }
    check(result, "allocate memory");
    throw Error(OOZE_GPU_ERROR, "the Vulkan device has no suitable kind of memory");
}

} // namespace ooze::vulkan
