#pragma once

#include <map>
#include <memory>
#include <unordered_map>

#include "core/scratch.h"
#include "vulkan/pipelines.h"
#include "vulkan/submission.h"

namespace ooze::vulkan {

/// Where a result will be. Its submission is not used again while any of these names it.
struct PendingResult {
    std::shared_ptr<Submission> submission;
    bool is_time;
    size_t offset, size; ///< in the staging buffer; for a time, `offset` is its number
};

/// What lasts from one command list to the next.
struct RunnerState {
    explicit RunnerState(const Device& owner) : device(owner), pipelines(owner), replays(owner) {}

    const Device& device;
    Pipelines pipelines;
    Replays replays;
    std::unordered_map<OozeGpuId, std::unique_ptr<Resource>> resources;
    ScratchPool scratch;
    std::pmr::unordered_map<OozeGpuId, PendingResult> results{&scratch};
    uint64_t barriers = 0; ///< recorded so far
};

/// Records the commands, with the barriers that their reads and writes call for. If one is refused, those before it
/// stand, and the command buffer is still fit to run.
void record(std::span<const OozeGpuCommand> commands, RunnerState& state,
            const std::shared_ptr<Submission>& submission);

} // namespace ooze::vulkan
