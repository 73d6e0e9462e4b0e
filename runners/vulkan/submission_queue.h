#pragma once

#include "vulkan/submission.h"
#include "vulkan/timeline.h"

namespace ooze::vulkan {

/// Sends command lists to the queue in their original order, through the host's command buffers or the runner's own,
/// and keeps each list's resources until the list has run. See ooze_vulkan_begin().
class SubmissionQueue {
public:
    explicit SubmissionQueue(const VulkanDevice& device) : device_(device), timeline_(device) {}

    void begin_host_commands(VkCommandBuffer commands);
    void end_host_commands();
    void note_submitted();

    /// Returns the submission to record `commands` in. Follow with close().
    std::shared_ptr<Submission> open(std::span<const OozeGpuCommand> commands);
    void close(const std::shared_ptr<Submission>& submission);
    /// Waits for a submission. Throws if the wait would never end.
    void wait(const Submission& submission);
    /// Destroys a resource once everything recorded so far has run.
    void destroy_later(std::unique_ptr<VulkanResource> resource);

private:
    void send();
    void recycle();

    const VulkanDevice& device_;
    FenceTimeline timeline_;
    std::vector<std::shared_ptr<Submission>> unsent_, running_, finished_;
    std::vector<VkCommandBuffer> own_commands_;      ///< scratch, kept to avoid allocation
    VkCommandBuffer host_commands_ = VK_NULL_HANDLE; ///< set between ooze_vulkan_begin and ooze_vulkan_end
    int unsubmitted_begins_ = 0;
    bool was_dropped_ = false; ///< the host dropped a command buffer, and has not yet been told
};

} // namespace ooze::vulkan
