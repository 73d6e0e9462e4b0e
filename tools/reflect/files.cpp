#include "files.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>

namespace reflect {

ShaderFiles::ShaderFiles(const Path& glsl, const Path& module_folder)
    : source(glsl), identifier(glsl.filename().string()) {
    std::ranges::replace(identifier, '.', '_');
    optimised = module_folder / (identifier + ".spv");
    named = module_folder / (identifier + ".named.spv");
}

std::string read_text(const Path& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path.string());
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
}

std::vector<uint32_t> read_words(const Path& path) {
    const std::string bytes = read_text(path);
    std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
    std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
    return words;
}

void write_if_changed(const Path& path, const std::string& text) {
    if (exists(path) && read_text(path) == text) return;
    std::ofstream file(path, std::ios::binary);
    file << text << std::flush;
    if (!file) throw std::runtime_error("cannot write " + path.string());
}

} // namespace reflect
