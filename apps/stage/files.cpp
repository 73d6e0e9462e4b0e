#include "stage/files.h"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>

#include "stage/errors.h"

namespace stage {

namespace fs = std::filesystem;

void require_file(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (status.type() == fs::file_type::not_found) throw BadInput("there is no such file");
    if (error) throw BadInput(error.message());
    if (!fs::is_regular_file(status))
        throw BadInput(fs::is_directory(status) ? "it is a folder" : "it is not an ordinary file");
    if (!std::ifstream(path)) throw BadInput(std::generic_category().message(errno));
}

std::string read_bytes(const fs::path& path) {
    require_file(path);
    std::string bytes(fs::file_size(path), '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::streamsize(bytes.size())))
        throw BadInput("it could not be read to its end");
    return bytes;
}

void make_folder(const fs::path& path) {
    std::error_code error;
    if (!path.empty()) fs::create_directories(path, error);
    if (error) throw std::runtime_error(fmt::format("cannot make the folder {}: {}", path.string(), error.message()));
}

void write_file(const fs::path& path, std::string_view bytes) {
    fs::path draft = path;
    draft += ".part";
    std::ofstream out(draft, std::ios::binary);
    out.write(bytes.data(), std::streamsize(bytes.size()));
    out.close();
    std::error_code error(out ? 0 : errno != 0 ? errno : EIO, std::generic_category());
    if (!error) fs::rename(draft, path, error);
    if (!error) return;
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw std::runtime_error(fmt::format("cannot write {}: {}", path.string(), error.message()));
}

} // namespace stage
