#pragma once

#include "playground/ui/canvas.h"
#include "stage/import/image.h"

namespace playground {

/// The window's swapchain.
class Swapchain {
public:
    explicit Swapchain(const WindowDevice& device);
    ~Swapchain();
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;

    VkRenderPass render_pass() const { return render_pass_; }
    /// Presents `picture`, if any, under what `overlay` draws in the render pass. A non-null `screenshot` receives the
    /// result. Returns false if the window has just changed, so that nothing was shown.
    bool show(stage::Size window, const RenderTarget* picture, const std::function<void(VkCommandBuffer)>& overlay,
              stage::Image* screenshot);

private:
    struct SwapchainImage {
        VkImage image{};
        VkImageView view{};
        VkFramebuffer framebuffer{};
        VkSemaphore drawn{}; ///< signalled when the image is ready to present
    };

    void create_render_pass();
    void create_swapchain(stage::Size window);
    void destroy_swapchain();
    void read(const WindowBuffer& buffer, stage::Image& screenshot) const;

    const WindowDevice& device_;
    VkSurfaceFormatKHR format_{};
    VkRenderPass render_pass_{};
    VkSemaphore acquired_{}; ///< signalled when the next image may be drawn to
    VkSwapchainKHR swapchain_{};
    stage::Size window_{}, size_{}; ///< `window_` is zero once the swapchain is out of date
    std::vector<SwapchainImage> images_;
};

} // namespace playground
