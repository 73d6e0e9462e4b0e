#pragma once

#include <cstdint>
#include <optional>

namespace ooze::vulkan {

/// Turns a queue's timestamps into nanoseconds that never wrap. Some clocks have only 36 bits, and others count from
/// 1970, which takes more digits than a double has.
class TimestampClock {
public:
    /// `period` is in nanoseconds per tick.
    TimestampClock(uint32_t valid_bits, double period) : valid_bits_(valid_bits), period_(period) {}

    /// Timestamps may come in any order, within half of the clock's cycle of the last.
    uint64_t nanoseconds(uint64_t ticks) {
        if (valid_bits_ == 0) return 0;
        const uint32_t unused_bits = 64 - valid_bits_;
        elapsed_ += int64_t((ticks - last_.value_or(ticks)) << unused_bits) >> unused_bits;
        last_ = ticks;
        return kFirstReading + uint64_t(int64_t(double(elapsed_) * period_));
    }

private:
    static constexpr uint64_t kFirstReading = uint64_t(1) << 50; // leaves room for earlier timestamps

    uint32_t valid_bits_;
    double period_;
    std::optional<uint64_t> last_;
    int64_t elapsed_ = 0; ///< ticks from the first reading to the last
};

} // namespace ooze::vulkan
