// The scenes that come with the program.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stage {

std::filesystem::path program_folder();
/// In order, with no extension. `inner` is a folder among them.
std::vector<std::string> sample_names(const char* inner = "");
/// The path itself, unless there is no such file and it is a sample's name.
std::filesystem::path scene_or_sample(const std::filesystem::path& given);
/// Where they are installed, or else beside the program, as in a build tree.
std::filesystem::path samples_folder();

} // namespace stage
