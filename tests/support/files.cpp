#include "support/files.h"

#include <zlib.h>

#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

namespace test {

std::string setting(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::filesystem::path data_folder() { return setting("OOZE_TEST_DATA"); }

std::filesystem::path source_folder() {
    const std::string moved = setting("OOZE_TEST_SOURCE");
    return moved.empty() ? OOZE_SOURCE_FOLDER : moved;
}

std::string ooze_program() {
    const std::string other = setting("OOZE_TEST_PROGRAM");
    return other.empty() ? OOZE_PROGRAM : other;
}

TempFolder::TempFolder()
    : path_(std::filesystem::temp_directory_path() / ("ooze-test-" + std::to_string(std::random_device()()))) {
    std::filesystem::create_directories(path_);
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempFolder::write(const std::string& name, const std::string& text) const {
    std::ofstream(path_ / name, std::ios::binary) << text;
    return path_ / name;
}

std::string read_file(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

std::string read_gzip(const std::filesystem::path& path) {
    std::string bytes(8 << 20, '\0');
    gzFile file = gzopen(path.string().c_str(), "rb");
    if (file == nullptr) throw std::runtime_error("cannot open " + path.string());
    bytes.resize(gzread(file, bytes.data(), unsigned(bytes.size())));
    gzclose(file);
    return bytes;
}

} // namespace test
