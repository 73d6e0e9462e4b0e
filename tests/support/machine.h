// The device that the tests run on, and the size of their scenes.
#pragma once

#include <gtest/gtest.h>
#include <ooze/vulkan.h>

#include "support/files.h"

namespace test {

/// One device for the whole program, with the validation layer on unless OOZE_TEST_NO_VALIDATION is set.
const OozeGpuRunner& runner();
/// Makes runner() return another runner, which is called for each time.
void replace_runner(const OozeGpuRunner& (*other)());
/// Makes runner() throw, in the programs that must run without a Vulkan device.
void forbid_gpu();
bool validates();
bool has_hardware_gpu();

/// Whether OOZE_TEST_FULL_SIZE is set, which gives scenes their full size and length.
bool full_size();

/// A fixture whose tests run once on each back end.
class OnEachBackend : public testing::TestWithParam<OozeBackend> {
protected:
    /// A software driver is some hundred times slower than the CPU back end.
    static bool is_software() { return GetParam() == OOZE_BACKEND_GPU && !has_hardware_gpu(); }
    static bool is_full_size() { return full_size() && !is_software(); }
};

inline std::string backend_name(const testing::TestParamInfo<OozeBackend>& info) {
    return info.param == OOZE_BACKEND_GPU ? "gpu" : "cpu";
}

} // namespace test

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a class.
#define SUITE_ON_EACH_BACKEND(Suite)             \
    class Suite : public test::OnEachBackend {}; \
    INSTANTIATE_TEST_SUITE_P(On, Suite, testing::Values(OOZE_BACKEND_CPU, OOZE_BACKEND_GPU), test::backend_name)

// NOLINTEND(bugprone-macro-parentheses)

#define SKIP_ON_SOFTWARE_GPU() \
    if (is_software()) GTEST_SKIP() << "too large for a software driver"

#define SKIP_IN_A_QUICK_RUN_IF(is_slow) \
    if ((is_slow) && !test::full_size()) GTEST_SKIP() << "slow on a software driver; scripts/acceptance runs it"

#define SKIP_IN_A_QUICK_SOFTWARE_RUN() SKIP_IN_A_QUICK_RUN_IF(is_software())

#define SKIP_WITHOUT_DATA() \
    if (test::data_folder().empty()) GTEST_SKIP() << "OOZE_TEST_DATA is not set"
