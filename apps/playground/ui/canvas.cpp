#include "playground/ui/canvas.h"

namespace playground {
namespace {

constexpr VkImageSubresourceLayers kColor = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
constexpr VkBufferUsageFlags kCanvasUsage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT;

VkOffset3D corner_of(stage::Size size) { return {int(size.width), int(size.height), 1}; }

} // namespace

void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                          .oldLayout = from,
                                          .newLayout = to,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = image,
                                          .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &barrier);
}

VkBufferImageCopy whole_of(stage::Size size) {
    return {.imageSubresource = kColor, .imageExtent = {size.width, size.height, 1}};
}

WindowBuffer::WindowBuffer(const WindowDevice& device, size_t bytes, VkBufferUsageFlags usage,
                           VkMemoryPropertyFlags properties)
    : device_(device) {
    const VkBufferCreateInfo create = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = usage};
    check_vulkan(vkCreateBuffer(device.handle, &create, nullptr, &handle), "make a buffer");
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device.handle, handle, &needs);
    memory = device.allocate(needs, properties);
    check_vulkan(vkBindBufferMemory(device.handle, handle, memory, 0), "bind a buffer's memory");
}

WindowBuffer::~WindowBuffer() {
    vkDestroyBuffer(device_.handle, handle, nullptr);
    vkFreeMemory(device_.handle, memory, nullptr);
}

RenderTarget::RenderTarget(const WindowDevice& device, stage::Size size)
    : device_(device),
      size_(size),
      buffer_(device, 4 * size.pixels(), kCanvasUsage, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) {
    const VkImageCreateInfo create = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                      .imageType = VK_IMAGE_TYPE_2D,
                                      .format = VK_FORMAT_R8G8B8A8_UNORM,
                                      .extent = {size.width, size.height, 1},
                                      .mipLevels = 1,
                                      .arrayLayers = 1,
                                      .samples = VK_SAMPLE_COUNT_1_BIT,
                                      .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    check_vulkan(vkCreateImage(device.handle, &create, nullptr, &image_), "make an image");
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device.handle, image_, &needs);
    image_memory_ = device.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check_vulkan(vkBindImageMemory(device.handle, image_, image_memory_, 0), "bind an image's memory");

    OozeVulkanBufferDef def;
    ooze_vulkan_buffer_def_init(&def, sizeof def);
    def.buffer = uint64_t(buffer_.handle);
    def.range = 4 * size.pixels();
    def.usage = kCanvasUsage;
    stage::check(ooze_vulkan_import_buffer(device.ooze_runner.get(), &def, &id_));
}

RenderTarget::~RenderTarget() {
    ooze_vulkan_release(device_.ooze_runner.get(), id_);
    vkDeviceWaitIdle(device_.handle);
    vkDestroyImage(device_.handle, image_, nullptr);
    vkFreeMemory(device_.handle, image_memory_, nullptr);
}

void RenderTarget::stretch_to(VkCommandBuffer commands, VkImage target, stage::Size target_size) const {
    const VkBufferImageCopy copy = whole_of(size_);
    change_layout(commands, image_, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(commands, buffer_.handle, image_, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
    change_layout(commands, image_, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    const VkImageBlit blit = {kColor, {{}, corner_of(size_)}, kColor, {{}, corner_of(target_size)}};
    vkCmdBlitImage(commands, image_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                   1, &blit, VK_FILTER_LINEAR);
}

} // namespace playground
