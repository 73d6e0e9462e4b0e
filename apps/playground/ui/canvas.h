// Vulkan buffers and images that carry pictures to and from the window.
#pragma once

#include "playground/ui/device.h"

namespace playground {

/// Changes an image's layout, after all earlier commands have finished.
void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to);
VkBufferImageCopy whole_of(stage::Size size);

class WindowBuffer {
public:
    WindowBuffer(const WindowDevice& device, size_t bytes, VkBufferUsageFlags usage, VkMemoryPropertyFlags properties);
    ~WindowBuffer();
    WindowBuffer(const WindowBuffer&) = delete;
    WindowBuffer& operator=(const WindowBuffer&) = delete;

    VkBuffer handle{};
    VkDeviceMemory memory{};

private:
    const WindowDevice& device_;
};

/// The buffer that the scene is rendered into, and the image that scales it to the window.
class RenderTarget {
public:
    RenderTarget(const WindowDevice& device, stage::Size size);
    ~RenderTarget();
    RenderTarget(const RenderTarget&) = delete;
    RenderTarget& operator=(const RenderTarget&) = delete;

    stage::Size size() const { return size_; }
    /// The buffer's id, for SceneRendererOptions::bytes.
    OozeGpuId bytes() const { return id_; }
    /// Scales the picture over all of `target`, which must be in the transfer destination layout.
    void stretch_to(VkCommandBuffer commands, VkImage target, stage::Size target_size) const;

private:
    const WindowDevice& device_;
    stage::Size size_;
    WindowBuffer buffer_;
    OozeGpuId id_ = 0;
    VkImage image_{};
    VkDeviceMemory image_memory_{};
};

} // namespace playground
