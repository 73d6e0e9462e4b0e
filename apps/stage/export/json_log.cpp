#include "stage/export/json_log.h"

#include <cerrno>
#include <nlohmann/json.hpp>

#include "stage/files.h"

namespace stage {

JsonLog::JsonLog(std::filesystem::path path, std::string_view start) : path_(std::move(path)), size_(start.size()) {
    // Replace the file instead of truncating it, so that a hard link to the old file keeps its lines.
    if (std::error_code missing; is_regular_file(path_, missing)) write_file(path_, start);
    file_.open(path_, std::ios::binary | std::ios::app);
    if (!file_) throw_write_error(path_);
}

void JsonLog::add(std::string_view line) {
    file_ << line << '\n' << std::flush;
    if (file_) {
        size_ += line.size() + 1;
        return;
    }
    const int cause = errno;
    file_.close();
    std::error_code ignored;
    resize_file(path_, size_, ignored);
    errno = cause;
    throw_write_error(path_);
}

std::optional<std::vector<std::string_view>> lines_of_log(std::string_view text, const std::string& key) {
    const std::string quoted_key = '"' + key + "\":";
    text = text.substr(0, text.find_last_not_of('\0') + 1); // a loss of power may leave zeros at a file's end
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        const bool is_last_unended = line.size() == text.size();
        if (line != "{" && !line.starts_with("{\"")) return {};
        if (is_last_unended && !nlohmann::json::accept(line)) break;
        if (!line.ends_with('}') || line.find(quoted_key) == std::string_view::npos) return {};
        lines.push_back(line);
        text.remove_prefix(is_last_unended ? line.size() : line.size() + 1);
    }
    return lines;
}

} // namespace stage
