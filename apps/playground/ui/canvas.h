// Memory for pictures on their way to the window, and from it.
#pragma once

#include "playground/ui/device.h"

namespace playground {

/// Waits for all that came before.
void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to);
VkBufferImageCopy whole_of(stage::Size size);

class Buffer {
public:
    Buffer(const Device& device, size_t bytes, VkBufferUsageFlags usage, VkMemoryPropertyFlags properties);
    ~Buffer();
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;

    VkBuffer handle{};
    VkDeviceMemory memory{};

private:
    const Device& device_;
};

/// What the stage paints on.
class Canvas {
public:
    Canvas(const Device& device, stage::Size size);
    ~Canvas();
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;

    stage::Size size() const { return size_; }
    /// As PainterOptions::bytes.
    OozeGpuId bytes() const { return id_; }
    /// Over the whole of an image that is ready to be copied to.
    void stretch_to(VkCommandBuffer commands, VkImage target, stage::Size target_size) const;

private:
    const Device& device_;
    stage::Size size_;
    Buffer buffer_;
    OozeGpuId id_ = 0;
    VkImage image_{};
    VkDeviceMemory image_memory_{};
};

} // namespace playground
