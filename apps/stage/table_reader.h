#pragma once

#include <ooze/ooze.h>

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "stage/errors.h"
#include "stage/vectors.h"

// The whole of toml++ would slow every file that knows of a scene.
namespace toml {
inline namespace v3 {
class node;
class table;
} // namespace v3
} // namespace toml

namespace stage {

struct Range {
    double min, max;
};

inline constexpr Range kPlace = {-1e7, 1e7};
inline constexpr Range kSize = {1e-6, 1e6};

/// Reads one table of a scene, and refuses what is wrong at its line. Every key that is asked for becomes known.
class TableReader {
public:
    TableReader(const toml::table& table, const std::string& file, std::string title);

    const Source& source() const { return source_; }
    bool has(const std::string& key) { return find(key) != nullptr; }
    bool is_text(const std::string& key);
    bool is_table(const std::string& key);

    std::optional<std::string> text(const std::string& key);
    std::optional<bool> flag(const std::string& key);
    std::optional<double> number(const std::string& key, Range range);
    std::optional<int> whole_number(const std::string& key, Range range);
    std::optional<dvec3> vector(const std::string& key, Range range);
    /// One number stands for all three.
    std::optional<dvec3> vector_or_number(const std::string& key, Range range);
    /// One number stands for both.
    std::optional<glm::dvec2> pair(const std::string& key, Range range);
    /// A text or a whole number, or a list of those, as texts.
    std::vector<std::string> words(const std::string& key);
    /// A list of lists of `width` numbers each. Empty only if the key is missing.
    std::vector<std::vector<double>> rows(const std::string& key, size_t width, Range range);
    /// Linear, from "#rrggbb" in sRGB or from three or four linear numbers.
    std::optional<vec4> color_with_alpha(const std::string& key);
    std::optional<vec3> color(const std::string& key) { return std::optional<vec3>(color_with_alpha(key)); }
    /// From the degrees of `rotation`.
    glm::quat rotation();
    /// An index into `names`.
    std::optional<int> choice(const std::string& key, std::span<const char* const> names);

    /// An empty table if there is none.
    TableReader table(const std::string& key);
    std::vector<TableReader> tables(const std::string& key);

    /// Reads the library's settings into a definition, but for those left out. The library checks their ranges.
    void settings(OozeDefKind kind, void* def, const std::set<std::string>& left_out);

    /// Refuses the first key that nobody asked for, and names the nearest one that somebody did.
    void finish() const;

private:
    const toml::node* find(const std::string& key);
    std::vector<double> numbers(const std::string& key, size_t count, Range range);
    int as_whole(const std::string& key, double value) const;

    const toml::table& table_;
    std::string title_;
    Source source_;
    std::set<std::string, std::less<>> known_;
};

} // namespace stage
