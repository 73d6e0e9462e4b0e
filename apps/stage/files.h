#pragma once

#include <filesystem>
#include <string_view>

namespace stage {

/// Throws BadInput, saying only why, unless this is a file that can be read.
void require_file(const std::filesystem::path& path);

/// Throws as that does.
std::string read_bytes(const std::filesystem::path& path);

/// Makes the folder and those above it.
void make_folder(const std::filesystem::path& path);

/// The file is replaced whole, or not at all.
void write_file(const std::filesystem::path& path, std::string_view bytes);

} // namespace stage
