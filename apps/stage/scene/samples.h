// The scenes that come with the program.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stage {

/// The samples' names, sorted and without extensions. `inner` is a subfolder of samples_folder().
std::vector<std::string> sample_names(const char* inner = "");
/// Returns `given`, or a sample's path if `given` is not a file but is the sample's name.
std::filesystem::path scene_or_sample(const std::filesystem::path& given);
/// The folder of the installed samples, or else the folder beside the program, as in a build tree.
std::filesystem::path samples_folder();

} // namespace stage
