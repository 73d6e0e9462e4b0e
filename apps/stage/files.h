#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace stage {

/// Records a file as one of the program's inputs. Throws BadInput, with the cause but no path, unless the file can be
/// read.
void require_file(const std::filesystem::path& path);

/// Reads a whole file. Throws as require_file() does, and for a file larger than `max_megabytes`.
std::string read_bytes(const std::filesystem::path& path, size_t max_megabytes = SIZE_MAX >> 20);

/// Whether the program has read this file as an input, under any name or through any link.
bool is_input(const std::filesystem::path& path);

/// The bytes of a file that is not an input, such as an earlier output. Empty for anything but a readable file.
std::string peek_bytes(const std::filesystem::path& path);

/// Resolves a file name found in another file. Without an exact match, allows for a name written on Windows or macOS:
/// backslashes, or another letter case.
std::filesystem::path locate(const std::filesystem::path& folder, std::string name);

/// The extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Creates the folder and its parents.
void make_folder(const std::filesystem::path& path);

/// The absolute path at which a write would land: every symbolic link is followed, even to a file that is not there.
std::filesystem::path resolved_path(const std::filesystem::path& path);

/// `path` if it is unused, or else the first unused path with a number after the stem.
std::filesystem::path free_path(const std::filesystem::path& path);

/// Replaces the file atomically, and touches no other file. A device or a pipe is written directly. The caller checks
/// whether the file may be replaced; see Outputs.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws std::runtime_error for the failed write that set errno.
[[noreturn]] void throw_write_error(const std::filesystem::path& path);

} // namespace stage
