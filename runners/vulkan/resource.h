#pragma once

#include <ooze/gpu.h>

#include <cstddef>
#include <memory>

#include "vulkan/device.h"

namespace ooze::vulkan {

/// A buffer or an image: the runner's own, with its memory, or the host's.
struct VulkanResource {
    explicit VulkanResource(const VulkanDevice& owner) : device(owner) {}
    ~VulkanResource();
    VulkanResource(const VulkanResource&) = delete;
    VulkanResource& operator=(const VulkanResource&) = delete;

    /// Creates `view` over `subresources`, without any stencil aspect.
    void make_view(VkImageViewType type);
    OozeGpuDescription description() const;

    const VulkanDevice& device;
    bool is_host_owned = false;
    VkFlags usage = 0;
    VkDeviceMemory memory = VK_NULL_HANDLE;

    VkBuffer buffer = VK_NULL_HANDLE;
    uint64_t offset = 0; ///< byte offset of the resource in `buffer`
    size_t size = 0;
    std::byte* mapped = nullptr; ///< only for a staging buffer

    VkImage image = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkExtent2D extent{};
    VkImageSubresourceRange subresources{};
    bool is_filterable = true;
    VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;         ///< while commands use the image
    VkImageLayout resting_layout = VK_IMAGE_LAYOUT_GENERAL; ///< between command lists

    // The barrier count at the resource's last read and at its last write.
    uint64_t read_after = 0, written_after = 0;
};

inline bool is_image(OozeGpuUse use) {
    return use != OOZE_GPU_READ_BUFFER && use != OOZE_GPU_WRITE_BUFFER && use != OOZE_GPU_UNIFORMS;
}

std::unique_ptr<VulkanResource> make_buffer(const VulkanDevice& device, size_t size);
std::unique_ptr<VulkanResource> make_staging_buffer(const VulkanDevice& device, size_t size);
std::unique_ptr<VulkanResource> make_image(const VulkanDevice& device, const OozeGpuCreateImage& wanted);

} // namespace ooze::vulkan
