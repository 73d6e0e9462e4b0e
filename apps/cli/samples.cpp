#include "cli/samples.h"

#include <algorithm>

namespace cli {
namespace {

namespace fs = std::filesystem;

/// Where they are installed, or else beside the program, as in a build tree.
fs::path samples_folder() {
    std::error_code error;
    const fs::path program = fs::read_symlink("/proc/self/exe", error).parent_path();
    const fs::path installed = (program / OOZE_SAMPLES_FROM_PROGRAM).lexically_normal();
    return is_directory(installed, error) ? installed : program / "scenes";
}

} // namespace

std::vector<std::string> sample_names() {
    std::vector<std::string> names;
    std::error_code none;
    for (const fs::directory_entry& entry : fs::directory_iterator(samples_folder(), none)) {
        if (entry.path().extension() == ".toml") names.push_back(entry.path().stem().string());
    }
    std::ranges::sort(names);
    return names;
}

fs::path scene_or_sample(const fs::path& given) {
    std::error_code error;
    if (is_regular_file(given, error) || std::ranges::count(sample_names(), given.string()) == 0) return given;
    return samples_folder() / (given.string() + ".toml");
}

} // namespace cli
