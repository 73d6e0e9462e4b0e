#include "stage/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <mutex>
#include <set>
#include <sstream>
#include <vector>

#include "stage/errors.h"
#include "stage/text.h"

namespace stage {

namespace fs = std::filesystem;

namespace {

struct InputFiles {
    std::mutex mutex;
    std::set<fs::path> paths;
};

InputFiles& input_files() {
    static InputFiles files;
    return files;
}

/// Writes and closes the file. Returns false, with errno set, on failure or for a null file.
bool write_and_close(std::FILE* file, std::string_view bytes) {
    if (file == nullptr) return false;
    const bool is_written = bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
    return std::fclose(file) == 0 && is_written;
}

} // namespace

void require_file(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (status.type() == fs::file_type::not_found && path.string().find_first_of("\b\f\n\r\t") != std::string::npos)
        throw BadInput("there is no such file; between double quotes a backslash starts an escape, so write / instead");
    if (status.type() == fs::file_type::not_found) throw BadInput("there is no such file");
    if (error) throw BadInput(error.message());
    if (!fs::is_regular_file(status))
        throw BadInput(fs::is_directory(status) ? "the path is a folder, not a file"
                                                : "the path is not a regular file");
    if (!std::ifstream(path)) throw BadInput(std::generic_category().message(errno));
    const std::scoped_lock lock(input_files().mutex);
    input_files().paths.insert(fs::absolute(path));
}

bool is_input(const fs::path& path) {
    const std::scoped_lock lock(input_files().mutex);
    std::error_code missing;
    return std::ranges::any_of(input_files().paths,
                               [&](const fs::path& input) { return fs::equivalent(input, path, missing); });
}

std::string peek_bytes(const fs::path& path) {
    std::ostringstream bytes;
    if (std::error_code missing; fs::is_regular_file(path, missing))
        bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return std::move(bytes).str();
}

std::string read_bytes(const fs::path& path, size_t max_megabytes) {
    require_file(path);
    if (fs::file_size(path) > max_megabytes << 20)
        throw BadInput(
            fmt::format("the file has {} MB, but may have at most {}", (fs::file_size(path) >> 20) + 1, max_megabytes));
    std::string bytes(fs::file_size(path), '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::streamsize(bytes.size())))
        throw BadInput("the file could not be read to its end");
    return bytes;
}

fs::path locate(const fs::path& folder, std::string name) {
    std::error_code unknown;
    if (fs::exists(folder / name, unknown)) return folder / name;
    std::ranges::replace(name, '\\', '/');
    fs::path found = folder;
    for (const fs::path& part : fs::path(name)) {
        std::vector<fs::path> matches;
        for (fs::directory_iterator entry(found / ".", unknown);
             !fs::exists(found / part, unknown) && entry != end(entry); entry.increment(unknown)) {
            if (lower_case(entry->path().filename().string()) == lower_case(part.string()))
                matches.push_back(entry->path().filename());
        }
        found /= matches.size() == 1 ? matches[0] : part;
    }
    return found;
}

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

void make_folder(const fs::path& path) {
    std::error_code error;
    if (!path.empty()) fs::create_directories(path, error);
    if (error) throw std::runtime_error(fmt::format("cannot make the folder {}: {}", path.string(), error.message()));
}

fs::path resolved_path(const fs::path& path) {
    constexpr int kMaxLinks = 40;
    fs::path resolved = fs::absolute(path);
    std::error_code error;
    for (int round = 0; round < kMaxLinks; ++round) {
        fs::path next = fs::weakly_canonical(resolved, error);
        if (error) break;
        if (fs::is_symlink(next, error)) next = next.parent_path() / fs::read_symlink(next, error);
        if (next == resolved) break;
        resolved = next;
    }
    return resolved;
}

fs::path free_path(const fs::path& path) {
    fs::path free = path;
    std::error_code unknown;
    for (int n = 2; fs::exists(fs::symlink_status(free, unknown)); ++n)
        free.replace_filename(fmt::format("{}-{}{}", path.stem().string(), n, path.extension().string()));
    return free;
}

void write_file(const fs::path& path, std::string_view bytes) {
    std::error_code error;
    const fs::file_status old = fs::status(path, error);
    if (fs::is_other(old)) {
        if (!write_and_close(std::fopen(path.string().c_str(), "wb"), bytes)) throw_write_error(path);
        return;
    }
    const fs::path target = resolved_path(path);
    const fs::path temporary = free_path(fs::path(target) += ".part");
    std::FILE* file = std::fopen(temporary.string().c_str(), "wbx"); // x: fails if the name has just been taken
    if (file == nullptr) throw_write_error(path);
    if (write_and_close(file, bytes)) {
        if (fs::is_regular_file(old)) fs::permissions(temporary, old.permissions(), error);
        fs::rename(temporary, target, error);
        if (!error) return;
    } else {
        error.assign(errno, std::generic_category());
    }
    std::error_code ignored;
    fs::remove(temporary, ignored);
    errno = error.default_error_condition().value();
    throw_write_error(path);
}

void throw_write_error(const fs::path& path) {
    const std::string why = std::generic_category().message(errno != 0 ? errno : EIO);
    throw std::runtime_error(fmt::format("cannot write {}: {}", path.string(), why));
}

} // namespace stage
