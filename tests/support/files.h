#pragma once

#include <filesystem>
#include <string>

namespace test {

/// The folder in OOZE_TEST_DATA, or empty.
std::filesystem::path data_folder();
/// The project's own files: OOZE_TEST_SOURCE, or where the tests were built from.
std::filesystem::path source_folder();
/// The `ooze` program: OOZE_TEST_PROGRAM, or the one that was built with the tests.
std::string ooze_program();

/// A temporary folder that the destructor removes.
class TempFolder {
public:
    TempFolder();
    ~TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;

    std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
    std::filesystem::path write(const std::string& name, const std::string& text) const;

private:
    std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);
std::string read_gzip(const std::filesystem::path& path);

/// An environment variable, or "".
std::string setting(const char* name);

} // namespace test
