// A host with a Vulkan device, images and command buffers of its own, which it lends to a runner.
#pragma once

#include <span>

#include "support/play.h"
#include "vulkan/resource.h"
#include "vulkan/spy.h"

namespace test {

class Engine {
public:
    Engine();
    ~Engine();
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    /// For a runner on this device, under the spy.
    OozeVulkanDef def() const;
    OozeVulkan* vulkan() const { return vulkan_.get(); }
    const OozeGpuRunner& runner() const { return *ooze_vulkan_runner(vulkan()); }

    /// It is the last layer of the last level of a larger one, so that a wrong range shows. Texels may be left out.
    OozeVulkanImageDef make_image(stage::Size size, VkFormat format, VkImageUsageFlags usage, VkImageLayout layout,
                                  std::span<const std::byte> texels = {});
    OozeGpuId import(const OozeVulkanImageDef& image) const;
    /// Mapped. It lasts until finish_test().
    const ooze::vulkan::VulkanResource& make_buffer(size_t size);
    /// Records a copy from the layout that it rests in, with no barrier before it. The bytes are there after wait().
    std::span<const std::byte> fetch(const OozeVulkanImageDef& image, size_t texel_size);

    /// The one that is being recorded, or a new one.
    VkCommandBuffer commands();
    void submit();
    /// Never submits it.
    void drop();
    /// Records these calls between a begin and an end, submits, and says so.
    void frame(const std::function<void()>& calls);
    void wait() const;
    /// Frees the images and buffers, and throws whatever the validation layer has said.
    void finish_test();

    ooze::vulkan::VulkanDevice device;

private:
    void change_layout(const OozeVulkanImageDef& image, VkImageLayout from, VkImageLayout to);
    template <class Function>
    Function find(const char* name) const;

    VkCommandPool pool_ = VK_NULL_HANDLE;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    std::vector<std::unique_ptr<ooze::vulkan::VulkanResource>> resources_;
    stage::VulkanHandle vulkan_;
};

/// Its tests share an engine, since a software driver takes many seconds to compile the kernels.
class OnEngine : public testing::Test {
protected:
    OnEngine();
    ~OnEngine() override;

    Engine& engine;
};

} // namespace test
