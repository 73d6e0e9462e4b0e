// Vulkan's functions, in one table per instance and device. No function is a global or a link-time symbol, so a host's
// loader and other runners are not disturbed.
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <string_view>
#include <vector>

// clang-format off
#define OOZE_INSTANCE_FUNCTIONS(X) \
    X(vkCreateDevice) X(vkDestroyInstance) X(vkEnumerateDeviceExtensionProperties) X(vkEnumeratePhysicalDevices) \
    X(vkGetDeviceProcAddr) \
    X(vkGetPhysicalDeviceFeatures) X(vkGetPhysicalDeviceFormatProperties) X(vkGetPhysicalDeviceMemoryProperties) \
    X(vkGetPhysicalDeviceProperties) X(vkGetPhysicalDeviceQueueFamilyProperties)

#define OOZE_DEVICE_FUNCTIONS(X) \
    X(vkAllocateCommandBuffers) X(vkAllocateDescriptorSets) X(vkAllocateMemory) X(vkBeginCommandBuffer) \
    X(vkBindBufferMemory) X(vkBindImageMemory) X(vkCmdBindDescriptorSets) X(vkCmdBindPipeline) X(vkCmdCopyBuffer) \
    X(vkCmdDispatch) X(vkCmdDraw) X(vkCmdExecuteCommands) X(vkCmdFillBuffer) X(vkCmdPipelineBarrier) \
    X(vkCmdPushConstants) X(vkCmdResetQueryPool) X(vkCmdSetScissor) X(vkCmdSetViewport) X(vkCmdUpdateBuffer) \
    X(vkCmdWriteTimestamp) X(vkCreateBuffer) X(vkCreateCommandPool) X(vkCreateComputePipelines) \
    X(vkCreateDescriptorPool) X(vkCreateDescriptorSetLayout) X(vkCreateFence) X(vkCreateGraphicsPipelines) \
    X(vkCreateImage) X(vkCreateImageView) X(vkCreatePipelineLayout) X(vkCreateQueryPool) X(vkCreateSampler) \
    X(vkCreateShaderModule) X(vkDestroyBuffer) X(vkDestroyCommandPool) X(vkDestroyDescriptorPool) \
    X(vkDestroyDescriptorSetLayout) X(vkDestroyDevice) X(vkDestroyFence) X(vkDestroyImage) X(vkDestroyImageView) \
    X(vkDestroyPipeline) X(vkDestroyPipelineLayout) X(vkDestroyQueryPool) X(vkDestroySampler) \
    X(vkDestroyShaderModule) X(vkEndCommandBuffer) X(vkFreeMemory) X(vkGetBufferMemoryRequirements) \
    X(vkGetDeviceQueue) X(vkGetFenceStatus) X(vkGetImageMemoryRequirements) X(vkGetQueryPoolResults) X(vkMapMemory) \
    X(vkQueueSubmit) X(vkQueueWaitIdle) X(vkResetCommandPool) X(vkResetDescriptorPool) X(vkResetFences) \
    X(vkUpdateDescriptorSets) X(vkWaitForFences) \
    X(vkCreatePipelineCache) X(vkDestroyPipelineCache) X(vkGetPipelineCacheData)
// clang-format on

namespace ooze::vulkan {

/// Throws an Error on failure, with a message that names `doing`.
void check(VkResult result, const char* doing);

#if defined(_WIN32)
inline constexpr const char* kInstallHint = "install the latest driver for your GPU";
#elif defined(__APPLE__)
inline constexpr const char* kInstallHint = "install MoltenVK, from the Vulkan SDK or from Homebrew";
#else
inline constexpr const char* kInstallHint = "on Debian, install libvulkan1 and a driver such as mesa-vulkan-drivers";
#endif

/// Whether a function that enumerates extensions, called with `arguments` first, lists one of this name.
bool lists_extension(std::string_view name, const auto& enumerate, auto... arguments) {
    uint32_t count = 0;
    enumerate(arguments..., nullptr, &count, nullptr);
    std::vector<VkExtensionProperties> listed(count);
    enumerate(arguments..., nullptr, &count, listed.data());
    return std::ranges::any_of(listed, [&](const VkExtensionProperties& each) { return name == each.extensionName; });
}

/// The system loader's vkGetInstanceProcAddr. Throws if there is no loader.
PFN_vkGetInstanceProcAddr open_loader();

#define OOZE_DECLARE(name) PFN_##name name = nullptr;

struct InstanceFunctions {
    void load(PFN_vkGetInstanceProcAddr find, VkInstance owner);

    OOZE_INSTANCE_FUNCTIONS(OOZE_DECLARE)
};

struct DeviceFunctions {
    void load(PFN_vkGetDeviceProcAddr find, VkDevice owner);

    OOZE_DEVICE_FUNCTIONS(OOZE_DECLARE)
    // The dynamic rendering functions are null before Vulkan 1.3.
    OOZE_DECLARE(vkCmdBeginRendering)
    OOZE_DECLARE(vkCmdEndRendering)
};

#undef OOZE_DECLARE

} // namespace ooze::vulkan
