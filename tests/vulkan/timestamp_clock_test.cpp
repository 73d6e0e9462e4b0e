#include "vulkan/timestamp_clock.h"

#include <gtest/gtest.h>

namespace {

using ooze::vulkan::TimestampClock;

TEST(TimestampClock, measures_across_a_wrap_in_either_order) {
    for (const uint32_t bits : {36U, 48U, 64U}) {
        const uint64_t last_tick = ~uint64_t(0) >> (64 - bits);
        TimestampClock forward(bits, 52.5), backward(bits, 52.5);
        const uint64_t start = forward.nanoseconds(last_tick - 9), end = backward.nanoseconds(10);
        EXPECT_EQ(forward.nanoseconds(10) - start, 1050U) << bits;
        EXPECT_EQ(end - backward.nanoseconds(last_tick - 9), 1050U) << bits;
    }
}

TEST(TimestampClock, reads_zero_on_a_queue_without_timestamps) { EXPECT_EQ(TimestampClock(0, 1).nanoseconds(7), 0U); }

} // namespace
