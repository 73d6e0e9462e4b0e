// A private X server, and the programs that run on that server.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace test {

/// A child process. The destructor ends the process if the process is still running.
class Process {
public:
    /// Standard output and standard error go to `log`.
    Process(const std::vector<std::string>& words, const std::filesystem::path& log);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    bool is_running();
    /// Returns the exit status, or -1 if a signal ended the process.
    int wait();

private:
    pid_t id_ = 0;
    int status_ = 0;
};

class Desktop {
public:
    /// The server's files go in `folder`.
    explicit Desktop(const std::filesystem::path& folder);

    /// The command line that runs `words` on this desktop, in the desktop's folder.
    std::vector<std::string> command(const std::vector<std::string>& words) const;
    /// Sends real input events. `words` holds xdotool's arguments, separated by spaces.
    void send(const std::string& words) const;

private:
    std::filesystem::path folder_;
    Process server_;
    std::string display_;
};

} // namespace test
