#include "playground/ui/swapchain.h"

#include <algorithm>
#include <optional>

namespace playground {
namespace {

VkSemaphore create_semaphore(const WindowDevice& device) {
    const VkSemaphoreCreateInfo create = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkSemaphore semaphore{};
    check_vulkan(vkCreateSemaphore(device.handle, &create, nullptr, &semaphore), "make a semaphore");
    return semaphore;
}

} // namespace

Swapchain::Swapchain(const WindowDevice& device) : device_(device) {
    // The picture and the controls are sRGB already.
    const auto formats =
        enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, device.physical, device.surface);
    const auto found = std::ranges::find_if(formats, [](VkSurfaceFormatKHR each) {
        return each.format == VK_FORMAT_B8G8R8A8_UNORM || each.format == VK_FORMAT_R8G8B8A8_UNORM;
    });
    if (found == formats.end()) throw std::runtime_error("the display has no format with 8 bits for each colour");
    format_ = *found;
    create_render_pass();
    acquired_ = create_semaphore(device);
}

Swapchain::~Swapchain() {
    destroy_swapchain();
    vkDestroySemaphore(device_.handle, acquired_, nullptr);
    vkDestroyRenderPass(device_.handle, render_pass_, nullptr);
}

void Swapchain::create_render_pass() {
    constexpr VkImageLayout kLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    const VkAttachmentDescription attachment = {
        .format = format_.format, .samples = VK_SAMPLE_COUNT_1_BIT, .initialLayout = kLayout, .finalLayout = kLayout};
    const VkAttachmentReference reference = {0, kLayout};
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &reference};
    const VkRenderPassCreateInfo create = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                           .attachmentCount = 1,
                                           .pAttachments = &attachment,
                                           .subpassCount = 1,
                                           .pSubpasses = &subpass};
    check_vulkan(vkCreateRenderPass(device_.handle, &create, nullptr, &render_pass_), "make a render pass");
}

void Swapchain::create_swapchain(stage::Size window) {
    destroy_swapchain();
    VkSurfaceCapabilitiesKHR capabilities;
    check_vulkan(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.physical, device_.surface, &capabilities),
                 "ask about the window");
    size_ = {std::clamp(window.width, capabilities.minImageExtent.width, capabilities.maxImageExtent.width),
             std::clamp(window.height, capabilities.minImageExtent.height, capabilities.maxImageExtent.height)};
    if (size_.pixels() == 0) return;
    const VkSwapchainCreateInfoKHR create = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = device_.surface,
        .minImageCount = capabilities.minImageCount,
        .imageFormat = format_.format,
        .imageColorSpace = format_.colorSpace,
        .imageExtent = {size_.width, size_.height},
        .imageArrayLayers = 1,
        .imageUsage =
            VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
        .preTransform = capabilities.currentTransform,
        .compositeAlpha = VkCompositeAlphaFlagBitsKHR(capabilities.supportedCompositeAlpha &
                                                      (0 - capabilities.supportedCompositeAlpha)),
        .presentMode = VK_PRESENT_MODE_FIFO_KHR};
    check_vulkan(vkCreateSwapchainKHR(device_.handle, &create, nullptr, &swapchain_), "make a swapchain");
    for (VkImage image : enumerate<VkImage>(vkGetSwapchainImagesKHR, device_.handle, swapchain_)) {
        SwapchainImage& target =
            images_.emplace_back(SwapchainImage{.image = image, .drawn = create_semaphore(device_)});
        const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                            .image = image,
                                            .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                            .format = format_.format,
                                            .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
        check_vulkan(vkCreateImageView(device_.handle, &view, nullptr, &target.view), "make an image's view");
        const VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                     .renderPass = render_pass_,
                                                     .attachmentCount = 1,
                                                     .pAttachments = &target.view,
                                                     .width = size_.width,
                                                     .height = size_.height,
                                                     .layers = 1};
        check_vulkan(vkCreateFramebuffer(device_.handle, &framebuffer, nullptr, &target.framebuffer),
                     "make a framebuffer");
    }
    window_ = window;
}

void Swapchain::destroy_swapchain() {
    vkDeviceWaitIdle(device_.handle);
    for (const SwapchainImage& target : std::exchange(images_, {})) {
        vkDestroyFramebuffer(device_.handle, target.framebuffer, nullptr);
        vkDestroyImageView(device_.handle, target.view, nullptr);
        vkDestroySemaphore(device_.handle, target.drawn, nullptr);
    }
    vkDestroySwapchainKHR(device_.handle, std::exchange(swapchain_, {}), nullptr);
    window_ = {};
}

bool Swapchain::show(stage::Size window, const RenderTarget* picture,
                     const std::function<void(VkCommandBuffer)>& overlay, stage::Image* screenshot) {
    if (window != window_) create_swapchain(window);
    const auto is_usable = [&](VkResult result) {
        if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR) window_ = {};
        if (result != VK_ERROR_OUT_OF_DATE_KHR) check_vulkan(result, "show a picture");
        return result != VK_ERROR_OUT_OF_DATE_KHR;
    };
    uint32_t index = 0;
    if (images_.empty() ||
        !is_usable(vkAcquireNextImageKHR(device_.handle, swapchain_, UINT64_MAX, acquired_, {}, &index)))
        return false;
    const SwapchainImage& target = images_[index];
    std::optional<WindowBuffer> copy;
    if (screenshot != nullptr)
        copy.emplace(device_, 4 * size_.pixels(), VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                     VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);

    const auto record = [&](VkCommandBuffer commands) {
        VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
        const auto change_to = [&](VkImageLayout next) {
            change_layout(commands, target.image, std::exchange(layout, next), next);
        };
        change_to(VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        const VkClearColorValue dark = {{0.05f, 0.08f, 0.09f, 1}};
        const VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
        picture != nullptr ? picture->stretch_to(commands, target.image, size_)
                           : vkCmdClearColorImage(commands, target.image, layout, &dark, 1, &all);
        change_to(VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
        const VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                             .renderPass = render_pass_,
                                             .framebuffer = target.framebuffer,
                                             .renderArea = {{}, {size_.width, size_.height}}};
        vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
        overlay(commands);
        vkCmdEndRenderPass(commands);
        if (copy) {
            const VkBufferImageCopy whole = whole_of(size_);
            change_to(VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
            vkCmdCopyImageToBuffer(commands, target.image, layout, copy->handle, 1, &whole);
            const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                             VK_ACCESS_HOST_READ_BIT};
            vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host,
                                 0, nullptr, 0, nullptr);
        }
        change_to(VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    };
    device_.run(record, acquired_, target.drawn);
    if (copy) read(*copy, *screenshot);
    const VkPresentInfoKHR present = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                      .waitSemaphoreCount = 1,
                                      .pWaitSemaphores = &target.drawn,
                                      .swapchainCount = 1,
                                      .pSwapchains = &swapchain_,
                                      .pImageIndices = &index};
    is_usable(vkQueuePresentKHR(device_.queue, &present));
    return true;
}

void Swapchain::read(const WindowBuffer& buffer, stage::Image& screenshot) const {
    void* mapped = nullptr;
    check_vulkan(vkMapMemory(device_.handle, buffer.memory, 0, VK_WHOLE_SIZE, 0, &mapped), "read a picture");
    screenshot = {size_, {static_cast<uint8_t*>(mapped), static_cast<uint8_t*>(mapped) + 4 * size_.pixels()}};
    for (size_t i = 0; format_.format == VK_FORMAT_B8G8R8A8_UNORM && i < screenshot.pixels.size(); i += 4)
        std::swap(screenshot.pixels[i], screenshot.pixels[i + 2]);
}

} // namespace playground
