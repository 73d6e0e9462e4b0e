// What each operating system does in its own way. Narrow strings are UTF-8 on all of them.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

namespace stage {

/// The folder of the running program.
std::filesystem::path program_folder();

/// The user's folder for caches, or empty.
std::filesystem::path cache_folder();

/// Runs the program of that name beside this one, in this one's place. Returns, with errno set, only if it cannot
/// start.
void become_program(const std::string& name, std::vector<std::string> arguments);

bool is_terminal(std::FILE* stream);

} // namespace stage
