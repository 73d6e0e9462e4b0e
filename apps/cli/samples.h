// The scenes that come with the program.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cli {

/// In order, with no extension.
std::vector<std::string> sample_names();
/// The path itself, unless there is no such file and it is a sample's name.
std::filesystem::path scene_or_sample(const std::filesystem::path& given);

} // namespace cli
