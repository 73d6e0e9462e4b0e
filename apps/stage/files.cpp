#include "stage/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <vector>

#include "stage/errors.h"
#include "stage/text.h"

namespace stage {

namespace fs = std::filesystem;

void require_file(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (status.type() == fs::file_type::not_found && path.string().find_first_of("\b\f\n\r\t") != std::string::npos)
        throw BadInput("there is no such file; between double quotes a backslash starts an escape, so write / instead");
    if (status.type() == fs::file_type::not_found) throw BadInput("there is no such file");
    if (error) throw BadInput(error.message());
    if (!fs::is_regular_file(status))
        throw BadInput(fs::is_directory(status) ? "it is a folder" : "it is not an ordinary file");
    if (!std::ifstream(path)) throw BadInput(std::generic_category().message(errno));
}

std::string read_bytes(const fs::path& path, size_t most_megabytes) {
    require_file(path);
    if (fs::file_size(path) > most_megabytes << 20)
        throw BadInput(
            fmt::format("it has {} MB, but may have at most {}", (fs::file_size(path) >> 20) + 1, most_megabytes));
    std::string bytes(fs::file_size(path), '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::streamsize(bytes.size())))
        throw BadInput("it could not be read to its end");
    return bytes;
}

fs::path locate(const fs::path& folder, std::string name) {
    std::error_code unknown;
    if (fs::exists(folder / name, unknown)) return folder / name;
    std::ranges::replace(name, '\\', '/');
    fs::path found = folder;
    for (const fs::path& part : fs::path(name)) {
        std::vector<fs::path> alike;
        for (fs::directory_iterator entry(found / ".", unknown);
             !fs::exists(found / part, unknown) && entry != end(entry); entry.increment(unknown)) {
            if (lower_case(entry->path().filename()) == lower_case(part)) alike.push_back(entry->path().filename());
        }
        found /= alike.size() == 1 ? alike[0] : part;
    }
    return found;
}

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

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
