#include "vulkan/engine.h"

#include <algorithm>

namespace test {
namespace {

using namespace ooze::vulkan;

std::unique_ptr<Engine> shared_engine;

/// Closes the device while the validation layer can still speak, as it does of anything that the runner leaked.
class EngineEnvironment : public testing::Environment {
    void TearDown() override {
        testing::internal::CaptureStderr();
        shared_engine.reset();
        EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    }
};

const auto* const kEnvironment = testing::AddGlobalTestEnvironment(new EngineEnvironment);

VkImageAspectFlags aspect_of(const OozeVulkanImageDef& image) {
    const bool is_depth = image.format == VK_FORMAT_D32_SFLOAT || image.format == VK_FORMAT_D32_SFLOAT_S8_UINT;
    return is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

VkBufferImageCopy all_of(const OozeVulkanImageDef& image) {
    return {.imageSubresource = {aspect_of(image), image.mip_level, image.array_layer, 1},
            .imageExtent = {image.width, image.height, 1}};
}

} // namespace

Engine::Engine() : device({.validate = int32_t(validates())}) {
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = device.info.queue_family};
    check(device.vk.vkCreateCommandPool(device.handle, &pool, nullptr, &pool_), "create a command pool");
    const OozeVulkanDef lent = def();
    OozeVulkan* made = nullptr;
    stage::check(ooze_vulkan_create(&lent, &made));
    vulkan_.reset(made);
}

Engine::~Engine() {
    vulkan_.reset();
    device.vk.vkDestroyCommandPool(device.handle, pool_, nullptr);
}

template <class Function>
Function Engine::find(const char* name) const {
    return reinterpret_cast<Function>(Spy::find(device.own_instance->handle(), name));
}

OozeVulkanDef Engine::def() const {
    OozeVulkanDef lent;
    ooze_vulkan_def_init(&lent, sizeof lent);
    lent.get_instance_proc_addr = reinterpret_cast<void (*)()>(Spy::find);
    lent.instance = device.own_instance->handle();
    lent.physical_device = device.info.handle;
    lent.device = device.handle;
    lent.queue = device.queue;
    lent.queue_family = device.info.queue_family;
    return lent;
}

OozeVulkanImageDef Engine::make_image(stage::Size size, VkFormat format, VkImageUsageFlags usage, VkImageLayout layout,
                                      std::span<const std::byte> texels) {
    VulkanResource& made = *resources_.emplace_back(std::make_unique<VulkanResource>(device));
    const VkImageCreateInfo create = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                      .imageType = VK_IMAGE_TYPE_2D,
                                      .format = format,
                                      .extent = {2 * size.width, 2 * size.height, 1},
                                      .mipLevels = 2,
                                      .arrayLayers = 2,
                                      .samples = VK_SAMPLE_COUNT_1_BIT,
                                      .usage = usage | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                               VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    check(device.vk.vkCreateImage(device.handle, &create, nullptr, &made.image), "create an image");
    VkMemoryRequirements needs;
    device.vk.vkGetImageMemoryRequirements(device.handle, made.image, &needs);
    made.memory = device.allocate(needs, 0, 0);
    check(device.vk.vkBindImageMemory(device.handle, made.image, made.memory, 0), "bind an image's memory");

    OozeVulkanImageDef image;
    ooze_vulkan_image_def_init(&image, sizeof image);
    image.image = std::bit_cast<uint64_t>(made.image);
    image.format = format;
    image.usage = create.usage;
    image.width = size.width;
    image.height = size.height;
    image.mip_level = image.array_layer = 1;
    image.layout = layout;
    change_layout(image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    if (!texels.empty()) {
        const VulkanResource& source = make_buffer(texels.size());
        std::ranges::copy(texels, source.mapped);
        const VkBufferImageCopy copy = all_of(image);
        find<PFN_vkCmdCopyBufferToImage>("vkCmdCopyBufferToImage")(commands(), source.buffer, made.image,
                                                                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
    }
    change_layout(image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, layout);
    return image;
}

OozeGpuId Engine::import(const OozeVulkanImageDef& image) const {
    OozeGpuId id = 0;
    stage::check(ooze_vulkan_import_image(vulkan(), &image, &id));
    return id;
}

const VulkanResource& Engine::make_buffer(size_t size) {
    return *resources_.emplace_back(make_staging_buffer(device, size));
}

std::span<const std::byte> Engine::fetch(const OozeVulkanImageDef& image, size_t texel_size) {
    const VulkanResource& target = make_buffer(texel_size * image.width * image.height);
    const VkBufferImageCopy copy = all_of(image);
    find<PFN_vkCmdCopyImageToBuffer>("vkCmdCopyImageToBuffer")(commands(), from_number<VkImage>(image.image),
                                                               VkImageLayout(image.layout), target.buffer, 1, &copy);
    const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                     VK_ACCESS_HOST_READ_BIT};
    device.vk.vkCmdPipelineBarrier(commands(), VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                                   &to_host, 0, nullptr, 0, nullptr);
    return {target.mapped, target.size};
}

void Engine::change_layout(const OozeVulkanImageDef& image, VkImageLayout from, VkImageLayout to) {
    const VkImageAspectFlags stencil = image.format == VK_FORMAT_D32_SFLOAT_S8_UINT ? VK_IMAGE_ASPECT_STENCIL_BIT : 0;
    const VkImageMemoryBarrier change = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = from_number<VkImage>(image.image),
        .subresourceRange = {aspect_of(image) | stencil, image.mip_level, 1, image.array_layer, 1}};
    device.vk.vkCmdPipelineBarrier(commands(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                   0, 0, nullptr, 0, nullptr, 1, &change);
}

VkCommandBuffer Engine::commands() {
    if (commands_ != VK_NULL_HANDLE) return commands_;
    const VkCommandBufferAllocateInfo one = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
    check(device.vk.vkAllocateCommandBuffers(device.handle, &one, &commands_), "allocate a command buffer");
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(device.vk.vkBeginCommandBuffer(commands_, &begin), "begin a command buffer");
    return commands_;
}

void Engine::submit() {
    VkCommandBuffer ended = commands();
    drop();
    const VkSubmitInfo work = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &ended};
    check(find<PFN_vkQueueSubmit>("vkQueueSubmit")(device.queue, 1, &work, VK_NULL_HANDLE), "submit a frame");
}

void Engine::drop() {
    check(device.vk.vkEndCommandBuffer(commands()), "end a command buffer");
    commands_ = VK_NULL_HANDLE;
}

void Engine::frame(const std::function<void()>& calls) {
    stage::check(ooze_vulkan_begin(vulkan(), commands()));
    calls();
    stage::check(ooze_vulkan_end(vulkan()));
    submit();
    stage::check(ooze_vulkan_submitted(vulkan()));
}

void Engine::wait() const {
    spy.catch_up();
    check(device.vk.vkQueueWaitIdle(device.queue), "finish the frames");
}

void Engine::finish_test() {
    submit();
    wait();
    check(device.vk.vkResetCommandPool(device.handle, pool_, 0), "reset a command pool");
    resources_.clear();
    device.own_instance->check_messages();
}

OnEngine::OnEngine() : engine(shared_engine ? *shared_engine : *(shared_engine = std::make_unique<Engine>())) {
    spy = {};
}

OnEngine::~OnEngine() { EXPECT_NO_THROW(engine.finish_test()); }

} // namespace test
