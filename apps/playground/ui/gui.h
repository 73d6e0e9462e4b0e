#pragma once

#include "playground/ui/swapchain.h"

namespace playground {

/// Dear ImGui, with its back ends, its font and its colours, for one scale of the screen.
class Gui {
public:
    Gui(AppWindow& window, const WindowDevice& device, const Swapchain& screen);
    ~Gui();
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;

    float scale() const { return scale_; }
    void begin_frame();
    static void end_frame();
    static void draw(VkCommandBuffer commands);

private:
    AppWindow& window_;
    const WindowDevice& device_;
    float scale_;
    VkDescriptorPool pool_{};
};

} // namespace playground
