#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace stage {

/// Throws BadInput, saying only why, unless this is a file that can be read. Notes it as one of the program's inputs.
void require_file(const std::filesystem::path& path);

/// Throws as that does, and for a file that is larger than this.
std::string read_bytes(const std::filesystem::path& path, size_t most_megabytes = SIZE_MAX >> 20);

/// Whether the program has read this file as an input, under any name or through any link.
bool is_input(const std::filesystem::path& path);

/// The bytes of a file that is not an input, such as an earlier output. Empty for anything but a readable file.
std::string peek_bytes(const std::filesystem::path& path);

/// The file that a name in another file means. If there is none of just that name, it may have been written on Windows
/// or macOS: with backslashes, or in another letter case.
std::filesystem::path locate(const std::filesystem::path& folder, std::string name);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Makes the folder and those above it.
void make_folder(const std::filesystem::path& path);

/// The absolute path at which a write would land: every symbolic link is followed, even to a file that is not there.
std::filesystem::path resolved_path(const std::filesystem::path& path);

/// The path itself, or else the first with a number after its stem, at which there is nothing.
std::filesystem::path free_path(const std::filesystem::path& path);

/// The file is replaced whole or not at all, and no other file is touched. A device or a pipe is written directly.
/// Whether the file may be replaced is the caller's to check; see Outputs.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws std::runtime_error for the failed write that set errno.
[[noreturn]] void throw_write_error(const std::filesystem::path& path);

} // namespace stage
