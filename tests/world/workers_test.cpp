#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "core/parallel.h"

namespace {

using ooze::Threads;

TEST(Workers, are_shared_by_loops_that_start_on_several_threads_at_once) {
    std::vector<std::thread> hosts(3);
    for (std::thread& host : hosts) {
        host = std::thread([] {
            for (int count = 0; count < 300; ++count) {
                Threads threads(0);
                std::vector<int> visits(size_t(count) * 2);
                threads.for_each(count, [&](int i) { threads.for_each(2, [&](int k) { ++visits[2 * i + k]; }); });
                ASSERT_EQ(std::ranges::count(visits, 1), 2 * count);
            }
        });
    }
    for (std::thread& host : hosts) host.join();
}

TEST(Workers, join_a_loop_after_they_have_slept) {
    if (Threads::default_count() < 2) GTEST_SKIP() << "this machine has one processor";
    Threads threads(2);
    for (int round = 0; round < 3; ++round) {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        // Neither item ends until both have begun.
        std::atomic<int> begun = 0;
        threads.for_each(2, [&](int) {
            for (++begun; begun < 2;) std::this_thread::yield();
        });
        EXPECT_EQ(begun, 2);
    }
}

TEST(Workers, pass_an_exception_to_the_caller_and_go_on) {
    Threads threads(0);
    const auto fail_at_the_end = [](int i) {
        if (i == 99) throw std::range_error("the last item");
    };
    EXPECT_THROW(threads.for_each(100, fail_at_the_end), std::range_error);
    std::atomic<int> sum = 0;
    threads.for_each(100, [&](int i) { sum += i; });
    EXPECT_EQ(sum, 4950);
}

} // namespace
