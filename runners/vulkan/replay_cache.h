// A driver takes a microsecond or two to record a dispatch and its barrier. A step has dozens of dispatches, mostly the
// same as in the step before, so repeated sequences are cached in secondary command buffers.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "vulkan/recording.h"

namespace ooze::vulkan {

/// Dispatches that were recorded once, to be run many times.
struct Replay {
    explicit Replay(const VulkanDevice& device);

    CommandRecording recording;
    std::vector<std::byte> key; ///< the dispatches' shaders, bindings, constants and sizes; empty if unused
    std::vector<OozeGpuId> buffers;
    uint64_t last_used = 0;
};

class ReplayCache {
public:
    explicit ReplayCache(const VulkanDevice& device);

    /// The buffer-only dispatches at the start of `list`. Empty if there are too few to be worth caching.
    static std::span<const OozeGpuCommand> leading_sequence(std::span<const OozeGpuCommand> list);

    /// Returns the replay of a sequence, calling `record` with a CommandRecording the second time that the sequence is
    /// seen. A replay is not overwritten while its pointer is held. Returns null for a new sequence, since recording a
    /// replay costs 50% more, or if all replays are held.
    template <class Record>
    std::shared_ptr<const Replay> of(std::span<const OozeGpuCommand> sequence, const Record& record) {
        if (auto known = find(sequence)) return known;
        const std::shared_ptr<Replay> blank = was_seen_before() ? begin(sequence) : nullptr;
        if (!blank) return nullptr;
        record(blank->recording);
        blank->recording.end();
        blank->key = key_;
        return blank;
    }

    /// Drops the replays that use a resource.
    void forget(OozeGpuId resource);

private:
    static constexpr size_t kReplays = 16;

    std::shared_ptr<Replay> find(std::span<const OozeGpuCommand> sequence);
    bool was_seen_before();
    std::shared_ptr<Replay> begin(std::span<const OozeGpuCommand> sequence);

    std::vector<std::shared_ptr<Replay>> replays_;
    std::vector<std::byte> key_;                     ///< key of the sequence last looked up
    std::array<uint64_t, kReplays> recent_misses_{}; ///< hashes of recent keys that had no replay
    uint64_t searches_ = 0;
};

} // namespace ooze::vulkan
