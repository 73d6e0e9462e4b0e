#include "support/desktop.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iterator>
#include <sstream>
#include <thread>

#include "support/machine.h"

namespace test {

Process::Process(const std::vector<std::string>& words, const std::filesystem::path& log) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(),
                           [](const std::string& word) { return const_cast<char*>(word.c_str()); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + words[0]);
}

Process::~Process() {
    if (is_running()) {
        kill(id_, SIGTERM);
        wait();
    }
}

bool Process::is_running() {
    if (id_ != 0 && waitpid(id_, &status_, WNOHANG) != 0) id_ = 0;
    return id_ != 0;
}

int Process::wait() {
    if (id_ != 0) waitpid(id_, &status_, 0);
    id_ = 0;
    return WIFEXITED(status_) ? WEXITSTATUS(status_) : -1;
}

// The server picks a free display, and prints its number once it is ready.
Desktop::Desktop(const std::filesystem::path& folder)
    : folder_(folder),
      server_({"sh", "-c", "exec Xvfb -displayfd 1 -nolisten tcp -screen 0 1024x768x24 2>/dev/null"},
              folder / "display") {
    while (!(display_ = read_file(folder / "display")).ends_with('\n')) {
        if (!server_.is_running()) throw std::runtime_error("Xvfb did not start; scripts/setup test installs it");
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    display_.pop_back();
}

std::vector<std::string> Desktop::command(const std::vector<std::string>& words) const {
    std::vector<std::string> all = {"env", "-C", folder_.string(), "-u", "WAYLAND_DISPLAY", "DISPLAY=:" + display_};
    all.insert(all.end(), words.begin(), words.end());
    return all;
}

void Desktop::send(const std::string& words) const {
    std::istringstream stream("xdotool " + words);
    if (Process(command({std::istream_iterator<std::string>(stream), {}}), folder_ / "xdotool.log").wait() != 0)
        throw std::runtime_error("xdotool " + words + " failed: " + read_file(folder_ / "xdotool.log"));
}

} // namespace test
