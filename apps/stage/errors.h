#pragma once

#include <ooze/ooze.h>

#include <map>
#include <set>
#include <stdexcept>
#include <string>

namespace stage {

/// An error in the user's input, as opposed to a failure of the machine.
class BadInput : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The file and line of a scene's table and of each of its keys, with a summary of each key's value.
struct TableSource {
    std::string file;
    int line = 1;
    std::map<std::string, int, std::less<>> key_lines;
    std::map<std::string, std::string, std::less<>> values{};

    /// The keys whose values differ between this table and a later version of the table.
    std::set<std::string> changes_to(const TableSource& later) const {
        std::set<std::string> keys;
        for (const auto& [one, other] : {std::pair(this, &later), std::pair(&later, this)}) {
            for (const auto& [key, value] : one->values) {
                if (!other->values.contains(key) || other->values.at(key) != value) keys.insert(key);
            }
        }
        return keys;
    }

    /// Returns "FILE:LINE: message", with the key's line, or the table's line if the key is absent.
    std::string describe(std::string_view key, const std::string& message) const {
        const auto found = key_lines.find(key);
        return file + ":" + std::to_string(found != key_lines.end() ? found->second : line) + ": " + message;
    }
    [[noreturn]] void refuse(std::string_view key, const std::string& message) const {
        throw BadInput(describe(key, message));
    }
};

inline void check(OozeResult result) {
    if (result != OOZE_OK) throw std::runtime_error(ooze_last_error());
}

/// Reports a bad argument at the line of `key`, or else at the line of the setting that the library names.
inline void check(OozeResult result, const TableSource& source, const std::string& key = "") {
    if (result == OOZE_BAD_ARGUMENT) source.refuse(key.empty() ? ooze_last_error_setting() : key, ooze_last_error());
    check(result);
}

} // namespace stage
