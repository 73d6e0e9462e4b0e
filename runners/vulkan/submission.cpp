#include "vulkan/submission.h"

#include <bit>
#include <utility>

namespace ooze::vulkan {
namespace {

size_t aligned(size_t size) { return (size + 15) / 16 * 16; }

} // namespace

Submission::Submission(const VulkanDevice& device)
    : device_(device), recording_(device, VK_COMMAND_BUFFER_LEVEL_PRIMARY) {
    replays_.reserve(16);
}

Submission::~Submission() { device_.vk.vkDestroyQueryPool(device_.handle, times_, nullptr); }

void Submission::reserve(std::span<const OozeGpuCommand> commands) {
    constexpr size_t kMinStagingBytes = 1 << 16;
    size_t bytes = kMinStagingBytes;
    uint32_t times = 1;
    for (const OozeGpuCommand& command : commands) {
        if (command.type == OOZE_GPU_UPLOAD) bytes += aligned(command.as.upload.size);
        if (command.type == OOZE_GPU_READ_BACK) bytes += aligned(command.as.read_back.size);
        if (command.type == OOZE_GPU_TIME) ++times;
    }
    if (!staging_ || bytes > staging_->size) staging_ = make_staging_buffer(device_, bytes + bytes / 4);
    if (times > time_capacity_) {
        device_.vk.vkDestroyQueryPool(device_.handle, std::exchange(times_, {}), nullptr);
        const VkQueryPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                            .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                            .queryCount = std::bit_ceil(times)};
        time_capacity_ = 0;
        check(device_.vk.vkCreateQueryPool(device_.handle, &pool, nullptr, &times_), "create timestamps");
        time_capacity_ = pool.queryCount;
    }
}

void Submission::begin(std::span<const OozeGpuCommand> list, VkCommandBuffer host_commands) {
    recording_.reset(list);
    reserve(list);
    batch = staging_used_ = times_used_ = 0;
    host_commands_ = host_commands;
    if (is_host_owned()) {
        // The first word of the staging buffer is set when the commands run.
        staging_->mapped[reserve_staging(sizeof(uint32_t))] = std::byte(0);
        device_.vk.vkCmdFillBuffer(host_commands_, staging_->buffer, 0, sizeof(uint32_t), ~0U);
    } else {
        recording_.begin(VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    }
    device_.vk.vkCmdResetQueryPool(commands(), times_, 0, time_capacity_);
}

void Submission::end() {
    if (!is_host_owned()) recording_.end();
}

bool Submission::has_run() const { return !is_host_owned() || staging_->mapped[0] != std::byte(0); }

size_t Submission::reserve_staging(size_t size) { return std::exchange(staging_used_, staging_used_ + aligned(size)); }

uint32_t Submission::write_time() {
    if (device_.info.timestamp_bits() > 0)
        device_.vk.vkCmdWriteTimestamp(commands(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, times_, times_used_);
    return times_used_++;
}

uint64_t Submission::ticks_at(uint32_t time) const {
    uint64_t ticks = 0;
    if (device_.info.timestamp_bits() == 0) return ticks;
    check(device_.vk.vkGetQueryPoolResults(device_.handle, times_, time, 1, sizeof ticks, &ticks, sizeof ticks,
                                           VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "read a timestamp");
    return ticks;
}

} // namespace ooze::vulkan
