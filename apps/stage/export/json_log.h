#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string_view>
#include <vector>

namespace stage {

/// A file with a line of JSON for each frame. The file grows by whole lines, so it stays readable if the program is
/// stopped.
class JsonLog {
public:
    /// Replaces the file with `start`, which is whole lines.
    explicit JsonLog(std::filesystem::path path, std::string_view start = {});

    /// `line` has no line break.
    void add(std::string_view line);

private:
    std::filesystem::path path_;
    std::ofstream file_;
    uintmax_t size_; ///< bytes of whole lines
};

/// The lines of a log whose objects all have `key`, without a truncated last line. Nothing for any other text.
std::optional<std::vector<std::string_view>> lines_of_log(std::string_view text, const std::string& key);

} // namespace stage
