#include "stage/scene/samples.h"

#include <algorithm>

#include "stage/system.h"

namespace stage {

namespace fs = std::filesystem;

fs::path samples_folder() {
    std::error_code error;
    const fs::path installed = (program_folder() / OOZE_SAMPLES_FROM_PROGRAM).lexically_normal();
    return is_directory(installed, error) ? installed : program_folder() / "scenes";
}

std::vector<std::string> sample_names(const char* inner) {
    std::vector<std::string> names;
    std::error_code none;
    for (const fs::directory_entry& entry : fs::directory_iterator(samples_folder() / inner, none)) {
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

} // namespace stage
