#pragma once

#include <span>
#include <vector>

#include "vulkan/device.h"

namespace ooze::vulkan {

/// Submits batches to the queue, and numbers them from 1. A batch is finished when all earlier work on the queue is,
/// including the host's.
class FenceTimeline {
public:
    explicit FenceTimeline(const VulkanDevice& device) : device_(device) {}
    ~FenceTimeline();
    FenceTimeline(const FenceTimeline&) = delete;
    FenceTimeline& operator=(const FenceTimeline&) = delete;

    /// Returns the batch's number. `commands` may be empty.
    uint64_t submit(std::span<const VkCommandBuffer> commands);
    /// The number of the last batch that is finished.
    uint64_t finished();
    void wait(uint64_t batch);

private:
    void retire_oldest();

    const VulkanDevice& device_;
    std::vector<VkFence> running_, idle_;
    uint64_t finished_ = 0;
};

} // namespace ooze::vulkan
