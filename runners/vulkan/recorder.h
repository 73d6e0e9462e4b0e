#pragma once

#include <map>
#include <memory>
#include <memory_resource>
#include <unordered_map>

#include "vulkan/pipelines.h"
#include "vulkan/submission.h"

namespace ooze::vulkan {

/// Where a result will be found. A submission is not reused while a PendingResult refers to it.
struct PendingResult {
    std::shared_ptr<Submission> submission;
    bool is_time;
    size_t offset, size; ///< bytes in the staging buffer; for a timestamp, `offset` is the query index
};

/// The state that lasts from one command list to the next.
struct RunnerState {
    explicit RunnerState(const VulkanDevice& owner) : device(owner), pipelines(owner), replays(owner) {}

    const VulkanDevice& device;
    PipelineCache pipelines;
    ReplayCache replays;
    std::unordered_map<OozeGpuId, std::unique_ptr<VulkanResource>> resources;
    /// For the lists that recording makes and drops, so that a steady frame leaves the heap alone.
    std::pmr::unsynchronized_pool_resource scratch{
        std::pmr::pool_options{.max_blocks_per_chunk = 4, .largest_required_pool_block = 1 << 20}};
    std::pmr::unordered_map<OozeGpuId, PendingResult> results{&scratch};
    uint64_t barriers = 0; ///< number of barriers recorded so far
};

/// Records the commands, with the barriers that their reads and writes need. If a command is invalid, the earlier
/// commands stay recorded and the command buffer can still run.
void record(std::span<const OozeGpuCommand> commands, RunnerState& state,
            const std::shared_ptr<Submission>& submission);

} // namespace ooze::vulkan
