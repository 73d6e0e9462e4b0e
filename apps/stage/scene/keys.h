// Every key of a scene file. The reader checks a file against these, and the playground makes its controls from them.
#pragma once

#include <ooze/ooze.h>

#include <string>
#include <string_view>
#include <vector>

namespace stage {

struct Range {
    double min, max;
};

enum class KeyType {
    kFlag,
    kWhole,
    kNumber,
    kBits,
    kChoice,
    kColor,    ///< of three channels, or four with alpha
    kText,     ///< a name
    kFile,     ///< relative to the scene
    kShape,    ///< a choice, or a mesh file
    kCurve,    ///< rows of time and value
    kGradient, ///< rows of time and colour
    kOther,    ///< a list, or a value of several forms
    kTable     ///< the section of its own name
};

struct Key {
    std::string name;
    KeyType type;
    size_t count; ///< of its numbers, or of those in a row
    Range range;
    std::vector<double> values; ///< its default; or, if it is optional, a likely value
    const char* unit;
    const char* help;
    bool is_optional = false; ///< left out, it is off, or is worked out from the rest
    std::vector<const char*> choices{};
    std::vector<std::string> displaces{}; ///< keys that cannot stand beside it, or that would override it
    /// Set if it is read straight into a definition of the library's.
    const OozeSetting* setting = nullptr;
    OozeDefKind def{};
};

/// A kind of table.
struct Section {
    std::string name;
    bool repeats; ///< as [[name]]
    std::vector<Key> keys;

    /// Throws if there is none.
    const Key& key(std::string_view key_name) const;
};

/// The section with no name is the file itself. Its keys are its tables.
const Section& section(std::string_view name);

} // namespace stage
