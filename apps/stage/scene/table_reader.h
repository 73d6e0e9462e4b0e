#pragma once

#include <ooze/ooze.h>

#include <optional>
#include <string>
#include <vector>

#include "stage/errors.h"
#include "stage/scene/keys.h"
#include "stage/vectors.h"

// Forward declarations: including toml++ would slow the build of every file that uses a scene.
namespace toml {
inline namespace v3 {
class node;
class table;
} // namespace v3
} // namespace toml

namespace stage {

/// Reads one table of a scene as its section's keys describe it, and throws BadInput at the line of any wrong value. A
/// missing key gives its default, or nothing if the key is optional.
class TableReader {
public:
    /// Throws BadInput for the first key that the section lacks, and suggests the nearest known key.
    TableReader(const toml::table& table, const std::string& file, const Section& section);

    const TableSource& source() const { return source_; }
    bool has(const std::string& key) const { return find(key) != nullptr; }
    bool is_text(const std::string& key) const;
    bool is_table(const std::string& key) const;

    std::optional<std::string> text(const std::string& key) const;
    std::optional<bool> flag(const std::string& key) const;
    std::optional<double> number(const std::string& key) const;
    std::optional<dvec3> vector(const std::string& key) const;
    /// Three numbers, or one number that stands for all three.
    std::optional<dvec3> vector_or_number(const std::string& key) const;
    /// Two numbers, or one number that stands for both.
    std::optional<glm::dvec2> pair(const std::string& key) const;
    /// A string, a whole number, or a list of either, each converted to a string.
    std::vector<std::string> words(const std::string& key) const;
    /// A list of lists of numbers. Empty only if the key is missing.
    std::vector<std::vector<double>> rows(const std::string& key) const;
    /// A linear colour, from "#rrggbb" in sRGB or from three or four linear numbers.
    std::optional<vec4> color_with_alpha(const std::string& key) const;
    std::optional<vec3> color(const std::string& key) const { return std::optional<vec3>(color_with_alpha(key)); }
    /// The `rotation` key, converted from Euler angles in degrees.
    glm::quat rotation() const;
    /// An index into the key's choices; 0 by default.
    int choice(const std::string& key) const;

    /// The subtable at `key`, or an empty table if the key is missing.
    TableReader table(const std::string& key) const;
    std::vector<TableReader> tables(const std::string& key) const;

    /// Reads the section's library settings into a definition. The library checks their ranges.
    void settings(OozeDefKind kind, void* def) const;

private:
    const toml::node* find(const std::string& key) const;
    /// Empty if the key is missing and optional.
    std::vector<double> numbers(const std::string& key, size_t count) const;
    void refuse_unknown_keys() const;

    const toml::table& table_;
    const Section& section_;
    TableSource source_;
};

/// A linear colour from "#rrggbb" in sRGB, or nothing for any other text.
std::optional<vec4> parse_color(const std::string& hex);
/// Throws BadInput.
toml::table parse_toml(std::string_view text, const std::string& file);

} // namespace stage
