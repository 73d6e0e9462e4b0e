#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "stage/scene/table_reader.h"

namespace playground {

/// Identifies one table of a scene.
struct TableRef {
    std::string table;
    size_t index = 0;    ///< index, if the table repeats
    std::string inner{}; ///< name of a nested table, or empty

    const stage::Section& section() const { return stage::section(inner.empty() ? table : inner); }
    bool operator==(const TableRef&) const = default;
};

/// The value of a scene key.
struct KeyValue {
    std::string written;         ///< the value as TOML
    std::string text;            ///< the text, if the value is a string
    std::vector<double> numbers; ///< every number in the value, in order; a flag is 0 or 1
};

/// The write_ functions return TOML. One number is written bare, several as a list, or as a list of lists if `row` > 0.
std::string write_text(std::string_view text);
std::string write_numbers(std::span<const double> numbers, size_t row = 0);
/// The path is relative to the scene's folder, unless the two are far apart.
std::string write_path(const std::filesystem::path& file, const std::filesystem::path& folder);

/// The text of a scene. Each edit returns a new document that keeps the comments and the layout. All methods throw
/// BadInput for invalid TOML.
class SceneDocument {
public:
    /// `file` is used only in error messages.
    SceneDocument(std::string text, std::string file);

    const std::string& text() const { return text_; }
    size_t count(const std::string& table) const;
    std::optional<KeyValue> get(const TableRef& place, const std::string& key) const;
    /// The table's `name` key, or an empty string.
    std::string name_of(const TableRef& place) const { return get(place, "name").value_or(KeyValue{}).text; }
    /// A name that no body has: the stem, or else the stem and a number.
    std::string free_name(std::string stem) const;

    /// Sets a key to a TOML value, or removes the key if there is no value.
    SceneDocument with(const TableRef& place, const std::string& key, const std::optional<std::string>& written) const;
    /// Appends a [[table]] made of `lines`.
    SceneDocument with_table(const std::string& table, const std::string& lines) const;
    SceneDocument without(const TableRef& place) const;
    /// Rewrites each file path for a scene that moves from one folder to another.
    SceneDocument moved(const std::filesystem::path& from, const std::filesystem::path& to) const;

private:
    /// Returns the edited text if it parses to `expected`. Rare forms of TOML defeat the edit, and are then written
    /// afresh.
    SceneDocument checked(std::string edited, const toml::table& expected) const;

    std::string text_, file_;
    std::shared_ptr<const toml::table> root_;
};

} // namespace playground
