#include "stage/system.h"

#include <cstdlib>

#ifdef _WIN32
#include <io.h>
#include <process.h>
#include <windows.h>

#include <csignal>
#include <regex>
#else
#include <unistd.h>
#endif
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace stage {

std::filesystem::path program_folder() {
    std::error_code error;
#if defined(_WIN32)
    std::wstring name(UNICODE_STRING_MAX_CHARS, L'\0');
    name.resize(GetModuleFileNameW(nullptr, name.data(), DWORD(name.size())));
#elif defined(__APPLE__)
    char name[PATH_MAX] = {};
    uint32_t size = sizeof name;
    _NSGetExecutablePath(name, &size);
#else
    const char* name = "/proc/self/exe";
#endif
    return std::filesystem::canonical(name, error).parent_path();
}

std::filesystem::path cache_folder() {
    for (const auto& [variable, inner] : {std::pair("LOCALAPPDATA", ""), {"XDG_CACHE_HOME", ""}, {"HOME", ".cache"}}) {
        if (const char* value = std::getenv(variable); value != nullptr && std::filesystem::path(value).is_absolute())
            return std::filesystem::path(value) / inner;
    }
    return {};
}

void become_program(const std::string& name, std::vector<std::string> arguments) {
    const std::string program = (program_folder() / name).string();
    arguments.insert(arguments.begin(), program);
    std::vector<char*> words;
    words.reserve(arguments.size() + 1);
    for (std::string& word : arguments) {
#ifdef _WIN32
        // Windows joins the words into one line, in which the backslashes before a quote must be doubled.
        word = '"' + std::regex_replace(word, std::regex(R"x((\\*)")x"), R"x($1$1\")x");
        word += std::string(word.size() - 1 - word.find_last_not_of('\\'), '\\') + '"';
#endif
        words.push_back(word.data());
    }
    words.push_back(nullptr);
#ifdef _WIN32
    // A handler, unlike SIG_IGN, is not inherited, so Ctrl-C is left to the new program.
    std::signal(SIGINT, [](int /*signal*/) {});
    if (const intptr_t status = _spawnv(_P_WAIT, (program + ".exe").c_str(), words.data()); status != -1)
        std::exit(int(status));
#else
    execv(program.c_str(), words.data());
#endif
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

} // namespace stage
