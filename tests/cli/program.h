#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "support/files.h"

namespace test {

/// Runs the `ooze` program in a folder of its own.
class ProgramTest : public testing::Test {
protected:
    /// Returns the exit status. What it printed is in the files "stdout" and "stderr".
    int ooze(const std::string& arguments, const std::string& environment = "") {
        const int status = std::system(fmt::format("cd '{}' && {} '{}' {} >stdout 2>stderr", (folder_ / "").string(),
                                                   environment, ooze_program(), arguments)
                                           .c_str());
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }
    std::string file(const std::string& name) const {
        std::string bytes = read_file(folder_ / name);
        if (name == "stderr") std::ranges::replace(bytes, '\\', '/'); // ooze.exe names paths as Windows does
        return bytes;
    }

    std::vector<nlohmann::json> stats() const {
        std::vector<nlohmann::json> lines;
        std::istringstream text(file("out/stats.jsonl"));
        for (std::string line; std::getline(text, line);) lines.push_back(nlohmann::json::parse(line));
        return lines;
    }

    static constexpr const char* kNoVulkan = "VK_DRIVER_FILES=/nonexistent VK_ICD_FILENAMES=/nonexistent";
    TempFolder folder_;
};

} // namespace test
