#pragma once

#include <span>
#include <vector>

#include "vulkan/resource.h"

namespace ooze::vulkan {

/// What one command list needs until the GPU has finished it. It is then used again.
class Submission {
public:
    explicit Submission(const Device& device);
    ~Submission();
    Submission(const Submission&) = delete;
    Submission& operator=(const Submission&) = delete;

    /// Starts recording, with room for what the list needs, in the host's command buffer if one is given.
    void begin(std::span<const OozeGpuCommand> list, VkCommandBuffer hosts);
    void end();
    VkCommandBuffer commands() const { return is_hosts() ? hosts_ : own_; }
    bool is_hosts() const { return hosts_ != VK_NULL_HANDLE; }
    /// Once finished: false if the host dropped its command buffer.
    bool has_run() const;
    /// Once finished: frees the resources that were waiting for that.
    void release() { destroyed_.clear(); }

    /// An offset into staging().
    size_t reserve_staging(size_t size);
    const Resource& staging() const { return *staging_; }
    VkDescriptorSet new_set(VkDescriptorSetLayout layout);
    /// Records a timestamp, and returns its number for nanoseconds().
    uint32_t write_time();
    uint64_t nanoseconds(uint32_t time) const;
    void destroy_when_finished(std::unique_ptr<Resource> resource) { destroyed_.push_back(std::move(resource)); }

    uint64_t batch = 0; ///< its number on the Timeline; zero until it is sent

private:
    void reserve(std::span<const OozeGpuCommand> commands);

    const Device& device_;
    VkCommandPool command_pool_ = VK_NULL_HANDLE;
    VkCommandBuffer own_ = VK_NULL_HANDLE, hosts_ = VK_NULL_HANDLE;
    VkDescriptorPool descriptor_pool_ = VK_NULL_HANDLE;
    VkQueryPool times_ = VK_NULL_HANDLE;
    std::unique_ptr<Resource> staging_;
    std::vector<std::unique_ptr<Resource>> destroyed_;
    uint32_t descriptor_capacity_ = 0, time_capacity_ = 0, times_used_ = 0;
    size_t staging_used_ = 0;
};

} // namespace ooze::vulkan
