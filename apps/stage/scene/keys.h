// The form of the table of scene keys. The reader checks a file against that table, and the playground builds its
// controls from it.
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
    kTable     ///< a nested table, described by the section of the same name
};

struct Key {
    std::string name;
    KeyType type;
    size_t count; ///< of numbers in the value, or in each row of a list
    Range range;
    std::vector<double> values; ///< the default, or for an optional key a likely value
    const char* unit;
    const char* help;
    bool is_optional = false; ///< if the key is left out, its feature is off or its value is derived
    std::vector<const char*> choices{};
    std::vector<std::string> displaces{}; ///< keys that exclude this key, or that would override it
    /// Set if the key is read straight into one of the library's definitions.
    const OozeSetting* setting = nullptr;
    OozeDefKind def{};
};

/// A kind of table.
struct Section {
    std::string name;
    bool repeats; ///< as [[name]]
    std::vector<Key> keys;

    /// Throws if the section has no such key.
    const Key& key(std::string_view key_name) const;
};

/// Generated from api/description into key_table.cpp.
std::vector<Section> list_sections();

/// The section with no name is the whole file, whose keys are its tables.
const Section& section(std::string_view name);

} // namespace stage
