#include "support/machine.h"

#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

#include "stage/handles.h"

namespace test {
namespace {

std::string setting(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

stage::VulkanHandle shared_vulkan;

/// Closes the device while the validation layer can still speak.
class VulkanEnvironment : public testing::Environment {
    void TearDown() override {
        testing::internal::CaptureStderr();
        shared_vulkan.reset();
        EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    }
};

const auto* const kEnvironment = testing::AddGlobalTestEnvironment(new VulkanEnvironment);

} // namespace

bool validates() { return setting("OOZE_TEST_NO_VALIDATION").empty(); }

const OozeGpuRunner& runner() {
    if (!shared_vulkan) shared_vulkan = stage::open_vulkan(validates());
    return *ooze_vulkan_runner(shared_vulkan.get());
}

bool has_hardware_gpu() {
    static const bool has = stage::has_hardware_gpu();
    return has;
}

bool full_size() { return !setting("OOZE_TEST_FULL_SIZE").empty(); }

std::filesystem::path data_folder() { return setting("OOZE_TEST_DATA"); }

std::filesystem::path source_folder() {
    const std::string moved = setting("OOZE_TEST_SOURCE");
    return moved.empty() ? OOZE_SOURCE_FOLDER : moved;
}

TempFolder::TempFolder()
    : path_(std::filesystem::temp_directory_path() / ("ooze-test-" + std::to_string(std::random_device()()))) {
    std::filesystem::create_directories(path_);
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempFolder::write(const std::string& name, const std::string& text) const {
    std::ofstream(path_ / name, std::ios::binary) << text;
    return path_ / name;
}

std::string read_file(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

} // namespace test
