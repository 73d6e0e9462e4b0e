#pragma once

#include <ooze/ooze.h>

#include <optional>
#include <string>
#include <vector>

#include "stage/errors.h"
#include "stage/scene/keys.h"
#include "stage/vectors.h"

// The whole of toml++ would slow every file that knows of a scene.
namespace toml {
inline namespace v3 {
class node;
class table;
} // namespace v3
} // namespace toml

namespace stage {

/// Reads one table of a scene as its section's keys describe it, and refuses what is wrong at its line. A key that is
/// left out has its default, and gives nothing only if it is optional.
class TableReader {
public:
    /// Refuses the first key that the section lacks, and names the nearest that it has.
    TableReader(const toml::table& table, const std::string& file, const Section& section);

    const Source& source() const { return source_; }
    bool has(const std::string& key) const { return find(key) != nullptr; }
    bool is_text(const std::string& key) const;
    bool is_table(const std::string& key) const;

    std::optional<std::string> text(const std::string& key) const;
    std::optional<bool> flag(const std::string& key) const;
    std::optional<double> number(const std::string& key) const;
    std::optional<dvec3> vector(const std::string& key) const;
    /// One number stands for all three.
    std::optional<dvec3> vector_or_number(const std::string& key) const;
    /// One number stands for both.
    std::optional<glm::dvec2> pair(const std::string& key) const;
    /// A text or a whole number, or a list of those, as texts.
    std::vector<std::string> words(const std::string& key) const;
    /// A list of lists of numbers. Empty only if the key is missing.
    std::vector<std::vector<double>> rows(const std::string& key) const;
    /// Linear, from "#rrggbb" in sRGB or from three or four linear numbers.
    std::optional<vec4> color_with_alpha(const std::string& key) const;
    std::optional<vec3> color(const std::string& key) const { return std::optional<vec3>(color_with_alpha(key)); }
    /// From the degrees of `rotation`.
    glm::quat rotation() const;
    /// An index into its choices; the first by default.
    int choice(const std::string& key) const;

    /// An empty table if there is none.
    TableReader table(const std::string& key) const;
    std::vector<TableReader> tables(const std::string& key) const;

    /// Reads those of the library's settings that the section has into a definition. The library checks their ranges.
    void settings(OozeDefKind kind, void* def) const;

private:
    const toml::node* find(const std::string& key) const;
    /// Empty if it is left out and optional.
    std::vector<double> numbers(const std::string& key, size_t count) const;
    void refuse_unknown_keys() const;

    const toml::table& table_;
    const Section& section_;
    Source source_;
};

/// Linear, from "#rrggbb" in sRGB.
std::optional<vec4> parse_color(const std::string& hex);
/// Throws BadInput.
toml::table parse_toml(std::string_view text, const std::string& file);

} // namespace stage
