#include "vulkan/resource.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "vulkan/error.h"

namespace ooze::vulkan {
namespace {

/// Indexed by OozeGpuFormat.
constexpr std::array kFormats = {VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_R16_SFLOAT,
                                 VK_FORMAT_R32_SFLOAT, VK_FORMAT_D32_SFLOAT};

std::unique_ptr<VulkanResource> make_buffer_in(const VulkanDevice& device, size_t size, VkMemoryPropertyFlags required,
                                               VkMemoryPropertyFlags preferred) {
    auto made = std::make_unique<VulkanResource>(device);
    made->size = size;
    made->usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                  VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    const VkBufferCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = made->usage};
    check(device.vk.vkCreateBuffer(device.handle, &create, nullptr, &made->buffer), "create a buffer");
    VkMemoryRequirements needs;
    device.vk.vkGetBufferMemoryRequirements(device.handle, made->buffer, &needs);
    made->memory = device.allocate(needs, required, preferred);
    check(device.vk.vkBindBufferMemory(device.handle, made->buffer, made->memory, 0), "bind a buffer's memory");
    return made;
}

} // namespace

VulkanResource::~VulkanResource() {
    device.vk.vkDestroyImageView(device.handle, view, nullptr);
    if (is_host_owned) return;
    device.vk.vkDestroyBuffer(device.handle, buffer, nullptr);
    device.vk.vkDestroyImage(device.handle, image, nullptr);
    device.vk.vkFreeMemory(device.handle, memory, nullptr);
}

void VulkanResource::make_view(VkImageViewType type) {
    VkImageViewCreateInfo create = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                    .image = image,
                                    .viewType = type,
                                    .format = format,
                                    .subresourceRange = subresources};
    create.subresourceRange.aspectMask &= ~VkImageAspectFlags(VK_IMAGE_ASPECT_STENCIL_BIT);
    check(device.vk.vkCreateImageView(device.handle, &create, nullptr, &view), "create an image view");
}

OozeGpuDescription VulkanResource::description() const {
    if (image == VK_NULL_HANDLE) return {.buffer_size = size, .storage_format = -1};
    const auto known = std::ranges::find(kFormats, format);
    const bool is_storage = known != kFormats.end() && (usage & VK_IMAGE_USAGE_STORAGE_BIT) != 0;
    return {.width = extent.width,
            .height = extent.height,
            .storage_format = is_storage ? int32_t(known - kFormats.begin()) : -1,
            .is_filterable = int32_t(is_filterable)};
}

std::unique_ptr<VulkanResource> make_buffer(const VulkanDevice& device, size_t size) {
    const size_t limit = device.info.properties.limits.maxStorageBufferRange;
    if (size == 0 || size > limit) {
        throw Error(OOZE_OUT_OF_MEMORY, fmt::format("a buffer of {} bytes is needed, but {} allows 1 to {}", size,
                                                    device.info.properties.deviceName, limit));
    }
    return make_buffer_in(device, size, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
}

std::unique_ptr<VulkanResource> make_staging_buffer(const VulkanDevice& device, size_t size) {
    auto made = make_buffer_in(device, size, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                               VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    void* mapped = nullptr;
    check(device.vk.vkMapMemory(device.handle, made->memory, 0, size, 0, &mapped), "map a buffer");
    made->mapped = static_cast<std::byte*>(mapped);
    return made;
}

std::unique_ptr<VulkanResource> make_image(const VulkanDevice& device, const OozeGpuCreateImage& wanted) {
    const bool is_depth = wanted.format == OOZE_GPU_DEPTH32F, is_volume = wanted.depth > 1;
    const VkPhysicalDeviceLimits& limits = device.info.properties.limits;
    const auto [min_side, max_side] = std::minmax({wanted.width, wanted.height, wanted.depth});
    const uint32_t limit = is_volume ? limits.maxImageDimension3D : limits.maxImageDimension2D;
    if (min_side == 0 || max_side > limit || size_t(wanted.format) >= kFormats.size()) {
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("an image of {}x{}x{} needs a known format and sides from 1 to {}",
                                                   wanted.width, wanted.height, wanted.depth, limit));
    }
    VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT;
    usage |= is_depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_STORAGE_BIT;
    if (!is_depth && !is_volume) usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;

    auto made = std::make_unique<VulkanResource>(device);
    made->usage = usage;
    made->format = kFormats[wanted.format];
    made->extent = {wanted.width, wanted.height};
    made->subresources = {VkImageAspectFlags(is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT), 0, 1, 0,
                          1};
    const VkImageCreateInfo create = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                      .imageType = is_volume ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
                                      .format = made->format,
                                      .extent = {wanted.width, wanted.height, wanted.depth},
                                      .mipLevels = 1,
                                      .arrayLayers = 1,
                                      .samples = VK_SAMPLE_COUNT_1_BIT,
                                      .usage = usage};
    check(device.vk.vkCreateImage(device.handle, &create, nullptr, &made->image), "create an image");
    VkMemoryRequirements needs;
    device.vk.vkGetImageMemoryRequirements(device.handle, made->image, &needs);
    made->memory = device.allocate(needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check(device.vk.vkBindImageMemory(device.handle, made->image, made->memory, 0), "bind an image's memory");
    made->make_view(is_volume ? VK_IMAGE_VIEW_TYPE_3D : VK_IMAGE_VIEW_TYPE_2D);
    return made;
}

} // namespace ooze::vulkan
