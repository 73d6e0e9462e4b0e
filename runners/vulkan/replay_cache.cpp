#include "vulkan/replay_cache.h"

#include <algorithm>
#include <cstring>
#include <string_view>

#include "vulkan/resource.h"

namespace ooze::vulkan {
namespace {

constexpr size_t kMinSequenceLength = 16;

std::span<const OozeGpuBinding> bindings_of(const OozeGpuCommand& command) {
    return {command.as.dispatch.arguments.bindings, command.as.dispatch.arguments.binding_count};
}

/// Dispatches on images are excluded, since an image may need a layout change that a replay would not make.
bool is_dispatch_on_buffers(const OozeGpuCommand& command) {
    return command.type == OOZE_GPU_DISPATCH &&
           std::ranges::none_of(bindings_of(command), is_image, &OozeGpuBinding::use);
}

} // namespace

// Reserves room for a typical step, so that a game in a steady state does not allocate.
Replay::Replay(const VulkanDevice& device) : recording(device, VK_COMMAND_BUFFER_LEVEL_SECONDARY) {
    key.reserve(1 << 15);
    buffers.reserve(64);
}

ReplayCache::ReplayCache(const VulkanDevice& device) : replays_(kReplays) {
    for (std::shared_ptr<Replay>& replay : replays_) replay = std::make_shared<Replay>(device);
    key_.reserve(replays_.front()->key.capacity());
}

std::span<const OozeGpuCommand> ReplayCache::leading_sequence(std::span<const OozeGpuCommand> list) {
    const size_t length = std::ranges::find_if_not(list, is_dispatch_on_buffers) - list.begin();
    return list.first(length < kMinSequenceLength ? 0 : length);
}

std::shared_ptr<Replay> ReplayCache::find(std::span<const OozeGpuCommand> sequence) {
    const auto add = [&](const void* data, size_t size) {
        key_.insert(key_.end(), static_cast<const std::byte*>(data), static_cast<const std::byte*>(data) + size);
    };
    static_assert(std::has_unique_object_representations_v<OozeGpuBinding>);
    key_.clear();
    for (const OozeGpuCommand& command : sequence) {
        const auto& [shader, arguments, groups] = command.as.dispatch;
        const std::array<uint64_t, 6> head = {reinterpret_cast<uintptr_t>(shader),
                                              arguments.binding_count,
                                              arguments.constant_size,
                                              groups[0],
                                              groups[1],
                                              groups[2]};
        add(head.data(), sizeof head);
        add(arguments.bindings, bindings_of(command).size_bytes());
        add(arguments.constants, arguments.constant_size);
    }
    ++searches_;
    for (const std::shared_ptr<Replay>& replay : replays_) {
        if (replay->key.size() != key_.size() || std::memcmp(replay->key.data(), key_.data(), key_.size()) != 0)
            continue;
        replay->last_used = searches_;
        return replay;
    }
    return nullptr;
}

bool ReplayCache::was_seen_before() {
    const uint64_t hash = std::hash<std::string_view>()({reinterpret_cast<const char*>(key_.data()), key_.size()});
    if (std::ranges::find(recent_misses_, hash) != recent_misses_.end()) return true;
    std::shift_right(recent_misses_.begin(), recent_misses_.end(), 1);
    recent_misses_.front() = hash;
    return false;
}

std::shared_ptr<Replay> ReplayCache::begin(std::span<const OozeGpuCommand> sequence) {
    const std::shared_ptr<Replay>& oldest = *std::ranges::min_element(
        replays_, {}, [](const auto& replay) { return std::pair(replay.use_count(), replay->last_used); });
    if (oldest.use_count() > 1) return nullptr;
    oldest->key.clear();
    oldest->buffers.clear();
    oldest->last_used = searches_;
    for (const OozeGpuCommand& command : sequence) {
        for (const OozeGpuBinding& binding : bindings_of(command)) {
            if (std::ranges::find(oldest->buffers, binding.resource) == oldest->buffers.end())
                oldest->buffers.push_back(binding.resource);
        }
    }
    oldest->recording.reset(sequence);
    oldest->recording.begin(VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
    return oldest;
}

void ReplayCache::forget(OozeGpuId resource) {
    for (const std::shared_ptr<Replay>& replay : replays_) {
        if (std::ranges::find(replay->buffers, resource) != replay->buffers.end()) {
            replay->key.clear();
            replay->buffers.clear();
            replay->last_used = 0;
        }
    }
}

} // namespace ooze::vulkan
