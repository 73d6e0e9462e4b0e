#pragma once

#include <span>
#include <vector>

#include "vulkan/replay_cache.h"
#include "vulkan/resource.h"

namespace ooze::vulkan {

/// The resources that one command list needs until the GPU has finished it. A submission is then reused.
class Submission {
public:
    explicit Submission(const VulkanDevice& device);
    ~Submission();
    Submission(const Submission&) = delete;
    Submission& operator=(const Submission&) = delete;

    /// Starts recording, with room for what the list needs, in the host's command buffer if one is given.
    void begin(std::span<const OozeGpuCommand> list, VkCommandBuffer host_commands);
    void end();
    VkCommandBuffer commands() const { return is_host_owned() ? host_commands_ : recording_.commands(); }
    bool is_host_owned() const { return host_commands_ != VK_NULL_HANDLE; }
    /// Valid once the batch has finished. False if the host dropped its command buffer.
    bool has_run() const;
    /// Call once the batch has finished. Frees the replays and resources that were held for it.
    void release() {
        replays_.clear();
        destroyed_.clear();
    }

    /// Reserves `size` bytes, and returns their offset in staging().
    size_t reserve_staging(size_t size);
    const VulkanResource& staging() const { return *staging_; }
    /// The recording's descriptor sets also serve the host's command buffer.
    CommandRecording& recording() { return recording_; }
    /// Records a timestamp, and returns its number for ticks_at().
    uint32_t write_time();
    uint64_t ticks_at(uint32_t time) const;
    void destroy_when_finished(std::unique_ptr<VulkanResource> resource) { destroyed_.push_back(std::move(resource)); }
    void hold_until_finished(std::shared_ptr<const Replay> replay) { replays_.push_back(std::move(replay)); }

    uint64_t batch = 0; ///< the batch number on the FenceTimeline; zero until sent

private:
    void reserve(std::span<const OozeGpuCommand> commands);

    const VulkanDevice& device_;
    CommandRecording recording_;
    VkCommandBuffer host_commands_ = VK_NULL_HANDLE;
    VkQueryPool times_ = VK_NULL_HANDLE;
    std::unique_ptr<VulkanResource> staging_;
    std::vector<std::unique_ptr<VulkanResource>> destroyed_;
    std::vector<std::shared_ptr<const Replay>> replays_;
    uint32_t time_capacity_ = 0, times_used_ = 0;
    size_t staging_used_ = 0;
};

} // namespace ooze::vulkan
