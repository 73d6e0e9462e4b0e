#pragma once

#include <ooze/vulkan.h>

#include <memory>
#include <string>
#include <vector>

namespace ooze::vulkan {

/// Empty if there is no loader or no driver.
std::vector<OozeVulkanDevice> list_devices();

/// Runs command lists on a device. See ooze/vulkan.h.
class VulkanRunner {
public:
    explicit VulkanRunner(const OozeVulkanDef& def);
    ~VulkanRunner();
    VulkanRunner(const VulkanRunner&) = delete;
    VulkanRunner& operator=(const VulkanRunner&) = delete;

    const OozeGpuRunner& functions() const { return functions_; }
    OozeGpuId add_image(const OozeVulkanImageDef& def);
    OozeGpuId add_buffer(const OozeVulkanBufferDef& def);
    void release(OozeGpuId id);
    void begin(VkCommandBuffer_T* commands);
    void end();
    void note_submitted();
    std::string_view save_pipelines();

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
    OozeGpuRunner functions_;
    std::string saved_pipelines_;
};

} // namespace ooze::vulkan
