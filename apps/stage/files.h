#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace stage {

/// Throws BadInput, saying only why, unless this is a file that can be read.
void require_file(const std::filesystem::path& path);

/// Throws as that does, and for a file that is larger than this.
std::string read_bytes(const std::filesystem::path& path, size_t most_megabytes = SIZE_MAX >> 20);

/// The file that a name in another file means. If there is none of just that name, it may have been written on Windows
/// or macOS: with backslashes, or in another letter case.
std::filesystem::path locate(const std::filesystem::path& folder, std::string name);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Makes the folder and those above it.
void make_folder(const std::filesystem::path& path);

/// The file is replaced whole, or not at all.
void write_file(const std::filesystem::path& path, std::string_view bytes);

} // namespace stage
