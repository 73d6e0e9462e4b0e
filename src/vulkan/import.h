// Wraps a host's images and buffers as resources. See ooze/vulkan.h.
#pragma once

#include "vulkan/resource.h"

namespace ooze::vulkan {

std::unique_ptr<Resource> import_image(const Device& device, const OozeVulkanImageDef& def);
std::unique_ptr<Resource> import_buffer(const Device& device, const OozeVulkanBufferDef& def);

} // namespace ooze::vulkan
