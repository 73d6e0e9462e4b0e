#pragma once

#include "playground/ui/canvas.h"
#include "stage/import/image.h"

namespace playground {

/// The window's swapchain.
class Screen {
public:
    explicit Screen(const Device& device);
    ~Screen();
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;

    VkRenderPass render_pass() const { return render_pass_; }
    /// Shows a picture, or none, with what `overlay` draws in the render pass. `photo`, if it is not null, gets all of
    /// that. Returns false if the window had just changed, so that nothing was shown.
    bool show(stage::Size window, const Canvas* picture, const std::function<void(VkCommandBuffer)>& overlay,
              stage::Image* photo);

private:
    struct Slide {
        VkImage image{};
        VkImageView view{};
        VkFramebuffer framebuffer{};
        VkSemaphore drawn{};
    };

    void create_render_pass();
    void create_slides(stage::Size window);
    void destroy_slides();
    void read(const Buffer& buffer, stage::Image& photo) const;

    const Device& device_;
    VkSurfaceFormatKHR format_{};
    VkRenderPass render_pass_{};
    VkSemaphore acquired_{};
    VkSwapchainKHR swapchain_{};
    stage::Size window_{}, size_{}; ///< the first is zero once the swapchain no longer suits it
    std::vector<Slide> slides_;
};

} // namespace playground
