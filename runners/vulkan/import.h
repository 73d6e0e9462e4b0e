// Wraps a host's images and buffers as resources. See ooze/vulkan.h.
#pragma once

#include "vulkan/resource.h"

namespace ooze::vulkan {

std::unique_ptr<VulkanResource> import_image(const VulkanDevice& device, const OozeVulkanImageDef& def);
std::unique_ptr<VulkanResource> import_buffer(const VulkanDevice& device, const OozeVulkanBufferDef& def);

} // namespace ooze::vulkan
