#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace reflect {

using Path = std::filesystem::path;

/// The files of one shader. cmake/shaders.cmake compiles both modules.
struct ShaderFiles {
    ShaderFiles(const Path& glsl, const Path& module_folder);

    Path source;
    std::string identifier; ///< name_ext for the source name.ext
    Path optimised;         ///< the SPIR-V that runs, which has no names
    Path named;             ///< unoptimised SPIR-V with the same binding numbers, which keeps its names
};

std::string read_text(const Path& path);
std::vector<uint32_t> read_words(const Path& path);
/// Leaves a file alone if it holds `text` already, so that nothing is compiled again.
void write_if_changed(const Path& path, const std::string& text);

} // namespace reflect
