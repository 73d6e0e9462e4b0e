// An X server of the tests' own, and programs on it.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace test {

/// It is ended with its scope, if it has not ended by itself.
class Process {
public:
    /// Its output and its errors go to `log`.
    Process(const std::vector<std::string>& words, const std::filesystem::path& log);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    bool is_running();
    /// Returns its exit status, or -1 if a signal ended it.
    int wait();

private:
    pid_t id_ = 0;
    int status_ = 0;
};

class Desktop {
public:
    /// Keeps its files in `folder`.
    explicit Desktop(const std::filesystem::path& folder);

    /// The words that start a command on this desktop, in that folder.
    std::vector<std::string> command(const std::vector<std::string>& words) const;
    /// Sends real events: the words are xdotool's, with spaces between.
    void send(const std::string& words) const;

private:
    std::filesystem::path folder_;
    Process server_;
    std::string display_;
};

} // namespace test
