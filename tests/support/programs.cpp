#include "support/programs.h"

#include <gmock/gmock.h>

#include <regex>

#include "support/machine.h"

namespace test {
namespace {

/// Folders in which every test needs a Vulkan device.
const std::regex kGpuFolders("/tests/(render|vulkan|webgpu)/");

/// The other tests that need a Vulkan device. A new test should match one of the first four patterns.
const std::regex kGpuTests(
    R"(/gpu$|^Gpu\.|^Backends\.|either_back_end|^Look\.|^Noise.is_the_same_on_the_gpu|^On/FrameRates\.|^Outrunning\.)"
    R"(|^Quality\..*_a_runner_)");

std::string full_name(const testing::TestInfo& info) { return std::string(info.test_suite_name()) + "." + info.name(); }

bool needs_gpu(const testing::TestInfo& info) {
    return std::regex_search(info.file(), kGpuFolders) || std::regex_search(full_name(info), kGpuTests);
}

/// Adds the tests that the other one of the CPU and GPU programs runs to a filter's negative patterns.
std::string exclude_other_program(std::string filter, Program program) {
    if (filter.find('-') == std::string::npos) filter += '-';
    const testing::UnitTest& all = *testing::UnitTest::GetInstance();
    for (int suite = 0; suite < all.total_test_suite_count(); ++suite) {
        for (int index = 0; index < all.GetTestSuite(suite)->total_test_count(); ++index) {
            const testing::TestInfo& info = *all.GetTestSuite(suite)->GetTestInfo(index);
            if (needs_gpu(info) != (program == Program::kGpu)) filter += ":" + full_name(info);
        }
    }
    return filter;
}

/// Restores the user's filter once the tests are selected, so that GoogleTest does not print hundreds of exclusions.
class FilterRestorer : public testing::EmptyTestEventListener {
    void OnTestProgramStart(const testing::UnitTest& /*all*/) override { GTEST_FLAG_SET(filter, filter_); }

    std::string filter_ = GTEST_FLAG_GET(filter);
};

} // namespace

int run_program(Program program, int argc, char** argv) {
    testing::InitGoogleMock(&argc, argv);
    if (program == Program::kUnit || program == Program::kCpu) forbid_gpu();
    if (program == Program::kCpu || program == Program::kGpu) {
        testing::UnitTest::GetInstance()->listeners().Append(new FilterRestorer);
        GTEST_FLAG_SET(filter, exclude_other_program(GTEST_FLAG_GET(filter), program));
    }
    return RUN_ALL_TESTS();
}

} // namespace test
