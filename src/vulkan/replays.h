// A driver takes a microsecond or two to record a dispatch and its barrier. A step has dozens, and they are mostly
// those of the step before, so they are kept in secondary command buffers.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "vulkan/recording.h"

namespace ooze::vulkan {

/// Dispatches that were recorded once, to be run many times.
struct Replay {
    explicit Replay(const Device& device);

    Recording recording;
    std::vector<std::byte> key; ///< all that the dispatches say; empty if there are none
    std::vector<OozeGpuId> buffers;
    uint64_t last_wanted = 0;
};

class Replays {
public:
    explicit Replays(const Device& device);

    /// The dispatches on buffers alone with which a list starts, if they are enough to be worth keeping. Else none.
    static std::span<const OozeGpuCommand> leading_stretch(std::span<const OozeGpuCommand> list);

    /// Calls `record` with a Recording when a stretch comes a second time. A replay is not overwritten while its
    /// pointer is held. Null for a new stretch, since recording one costs half as much again, or if all replays are
    /// held.
    template <class Record>
    std::shared_ptr<const Replay> of(std::span<const OozeGpuCommand> stretch, const Record& record) {
        if (auto known = find(stretch)) return known;
        const std::shared_ptr<Replay> blank = has_come_before() ? begin(stretch) : nullptr;
        if (!blank) return nullptr;
        record(blank->recording);
        blank->recording.end();
        blank->key = key_;
        return blank;
    }

    /// Drops those that use a resource.
    void forget(OozeGpuId resource);

private:
    static constexpr size_t kReplays = 16;

    std::shared_ptr<Replay> find(std::span<const OozeGpuCommand> stretch);
    bool has_come_before();
    std::shared_ptr<Replay> begin(std::span<const OozeGpuCommand> stretch);

    std::vector<std::shared_ptr<Replay>> replays_;
    std::vector<std::byte> key_;               ///< of the stretch that was last sought
    std::array<uint64_t, kReplays> unknown_{}; ///< hashes of the last keys that were new
    uint64_t searches_ = 0;
};

} // namespace ooze::vulkan
