#include "vulkan/timeline.h"

namespace ooze::vulkan {

FenceTimeline::~FenceTimeline() {
    for (const auto* fences : {&running_, &idle_}) {
        for (VkFence fence : *fences) device_.vk.vkDestroyFence(device_.handle, fence, nullptr);
    }
}

uint64_t FenceTimeline::submit(std::span<const VkCommandBuffer> commands) {
    constexpr size_t kMaxRunning = 64;
    if (running_.size() == kMaxRunning) wait(finished_ + 1);
    if (idle_.empty()) {
        const VkFenceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
        VkFence fence = VK_NULL_HANDLE;
        check(device_.vk.vkCreateFence(device_.handle, &create, nullptr, &fence), "create a fence");
        idle_.push_back(fence);
    }
    check(device_.vk.vkResetFences(device_.handle, 1, &idle_.back()), "reset a fence");
    const VkSubmitInfo work = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = uint32_t(commands.size()),
                               .pCommandBuffers = commands.data()};
    check(device_.vk.vkQueueSubmit(device_.queue, 1, &work, idle_.back()), "submit commands");
    running_.push_back(idle_.back());
    idle_.pop_back();
    return finished_ + running_.size();
}

uint64_t FenceTimeline::finished() {
    while (!running_.empty() && device_.vk.vkGetFenceStatus(device_.handle, running_.front()) == VK_SUCCESS)
        retire_oldest();
    return finished_;
}

void FenceTimeline::wait(uint64_t batch) {
    while (finished_ < batch) {
        check(device_.vk.vkWaitForFences(device_.handle, 1, &running_.front(), VK_TRUE, UINT64_MAX),
              "finish its commands");
        retire_oldest();
    }
}

void FenceTimeline::retire_oldest() {
    idle_.push_back(running_.front());
    running_.erase(running_.begin());
    ++finished_;
}

} // namespace ooze::vulkan
