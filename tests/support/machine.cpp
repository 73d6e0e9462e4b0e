#include "support/machine.h"

#include <hwy/targets.h>

#include <stdexcept>
#include <thread>

#include "stage/handles.h"

namespace test {
namespace {

stage::VulkanHandle shared_vulkan;
bool is_gpu_forbidden = false;
const OozeGpuRunner& (*other_runner)() = nullptr;

/// Closes the device before exit, so that the validation layer can still report errors.
class VulkanEnvironment : public testing::Environment {
    void TearDown() override {
        testing::internal::CaptureStderr();
        shared_vulkan.reset();
        EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    }
};

/// Restricts the CPU's kernels to the instruction set in OOZE_TEST_SIMD.
class SimdEnvironment : public testing::Environment {
    void SetUp() override {
        const std::string wanted = setting("OOZE_TEST_SIMD");
        if (wanted.empty()) return;
        for (int64_t better = 1; better < HWY_EMU128 && wanted != ooze_simd_target(); better = 2 * better + 1)
            hwy::DisableTargets(better);
        if (wanted != ooze_simd_target()) FAIL() << "this processor has no " << wanted;
    }
};

const auto* const kSimd = testing::AddGlobalTestEnvironment(new SimdEnvironment);
const auto* const kEnvironment = testing::AddGlobalTestEnvironment(new VulkanEnvironment);

} // namespace

bool validates() { return setting("OOZE_TEST_NO_VALIDATION").empty(); }

void replace_runner(const OozeGpuRunner& (*other)()) { other_runner = other; }

void forbid_gpu() { is_gpu_forbidden = true; }

const OozeGpuRunner& runner() {
    if (is_gpu_forbidden)
        throw std::logic_error("this test needs a Vulkan device, so it must match kGpuTests in support/programs.cpp");
    if (other_runner != nullptr) return other_runner();
    if (!shared_vulkan) shared_vulkan = stage::open_vulkan(validates());
    return *ooze_vulkan_runner(shared_vulkan.get());
}

bool has_hardware_gpu() {
    static const bool has = stage::has_hardware_gpu();
    return has;
}

bool full_size() { return !setting("OOZE_TEST_FULL_SIZE").empty(); }

} // namespace test
