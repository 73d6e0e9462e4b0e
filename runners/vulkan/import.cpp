#include "vulkan/import.h"

#include <fmt/format.h>

#include "vulkan/error.h"

namespace ooze::vulkan {
namespace {

void require(bool holds, const char* field, const std::string& need) {
    if (!holds) throw Error(OOZE_BAD_ARGUMENT, fmt::format("{} must {}", field, need), field);
}

void require_host_device(const VulkanDevice& device) {
    if (device.own_instance)
        throw Error(OOZE_BAD_ARGUMENT, "importing needs a runner that was made on the host's device");
}

VkImageAspectFlags aspects_of(VkFormat format) {
    switch (format) {
        case VK_FORMAT_D16_UNORM:
        case VK_FORMAT_X8_D24_UNORM_PACK32:
        case VK_FORMAT_D32_SFLOAT: return VK_IMAGE_ASPECT_DEPTH_BIT;
        case VK_FORMAT_D16_UNORM_S8_UINT:
        case VK_FORMAT_D24_UNORM_S8_UINT:
        case VK_FORMAT_D32_SFLOAT_S8_UINT: return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
        default: return VK_IMAGE_ASPECT_COLOR_BIT;
    }
}

/// The layout in which the runner uses a host's image: the host's own if possible, since a layout change may cost a
/// pass over the image.
VkImageLayout working_layout(VkImageLayout resting, bool is_writable) {
    if (is_writable) return VK_IMAGE_LAYOUT_GENERAL;
    switch (resting) {
        case VK_IMAGE_LAYOUT_GENERAL:
        case VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL:
        case VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL:
        case VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL: return resting;
        default: return VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    }
}

} // namespace

std::unique_ptr<VulkanResource> import_image(const VulkanDevice& device, const OozeVulkanImageDef& def) {
    require_host_device(device);
    const uint32_t limit = device.info.properties.limits.maxImageDimension2D;
    require(def.image != 0, "image", "not be null");
    require(def.width > 0 && def.width <= limit, "width", fmt::format("be from 1 to {}, not {}", limit, def.width));
    require(def.height > 0 && def.height <= limit, "height", fmt::format("be from 1 to {}, not {}", limit, def.height));
    require((def.usage & VK_IMAGE_USAGE_SAMPLED_BIT) != 0, "usage", "have VK_IMAGE_USAGE_SAMPLED_BIT");
    require(def.layout > VK_IMAGE_LAYOUT_UNDEFINED && def.layout != VK_IMAGE_LAYOUT_PREINITIALIZED, "layout",
            "be one that the image can be left in, such as VK_IMAGE_LAYOUT_GENERAL");
    const bool is_core = def.format > VK_FORMAT_UNDEFINED && def.format <= VK_FORMAT_ASTC_12x12_SRGB_BLOCK;
    const auto format = is_core ? VkFormat(def.format) : VK_FORMAT_UNDEFINED;
    VkFormatProperties format_properties{};
    if (is_core) device.instance_vk.vkGetPhysicalDeviceFormatProperties(device.info.handle, format, &format_properties);
    require((format_properties.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT) != 0 &&
                format != VK_FORMAT_S8_UINT,
            "format", fmt::format("be a colour or depth VkFormat that the device can sample, not {}", def.format));

    auto made = std::make_unique<VulkanResource>(device);
    made->is_host_owned = true;
    made->image = from_number<VkImage>(def.image);
    made->format = format;
    made->usage = def.usage;
    made->extent = {def.width, def.height};
    made->subresources = {aspects_of(format), def.mip_level, 1, def.array_layer, 1};
    made->is_filterable =
        (format_properties.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT) != 0;
    made->resting_layout = VkImageLayout(def.layout);
    made->layout = working_layout(made->resting_layout, made->description().storage_format >= 0);
    made->make_view(VK_IMAGE_VIEW_TYPE_2D);
    return made;
}

std::unique_ptr<VulkanResource> import_buffer(const VulkanDevice& device, const OozeVulkanBufferDef& def) {
    require_host_device(device);
    const VkPhysicalDeviceLimits& limits = device.info.properties.limits;
    require(def.buffer != 0, "buffer", "not be null");
    require((def.usage & VK_BUFFER_USAGE_STORAGE_BUFFER_BIT) != 0, "usage", "have VK_BUFFER_USAGE_STORAGE_BUFFER_BIT");
    require(def.offset % limits.minStorageBufferOffsetAlignment == 0, "offset",
            fmt::format("be a multiple of {}, not {}", limits.minStorageBufferOffsetAlignment, def.offset));
    require(def.range > 0 && def.range <= limits.maxStorageBufferRange, "range",
            fmt::format("be from 1 to {} bytes, not {}", limits.maxStorageBufferRange, def.range));

    auto made = std::make_unique<VulkanResource>(device);
    made->is_host_owned = true;
    made->buffer = from_number<VkBuffer>(def.buffer);
    made->usage = def.usage;
    made->offset = def.offset;
    made->size = def.range;
    return made;
}

} // namespace ooze::vulkan
