#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "stage/scene/table_reader.h"

namespace playground {

/// One table of a scene.
struct Place {
    std::string table;
    size_t index = 0;    ///< of one that repeats
    std::string inner{}; ///< or a table within that

    const stage::Section& section() const { return stage::section(inner.empty() ? table : inner); }
    bool operator==(const Place&) const = default;
};

struct Value {
    std::string written;         ///< as TOML
    std::string text;            ///< of a string
    std::vector<double> numbers; ///< all that it holds, in order; a flag is 0 or 1
};

/// These give TOML. Numbers are a list unless there is one, and a list of lists if `row` is above 0.
std::string write_text(std::string_view text);
std::string write_numbers(std::span<const double> numbers, size_t row = 0);
/// From a scene's folder, unless the two are far apart.
std::string write_path(const std::filesystem::path& file, const std::filesystem::path& folder);

/// The text of a scene. An edit gives another, which keeps the comments and the layout. All throw BadInput for what is
/// not TOML.
class Document {
public:
    /// `file` is for messages.
    Document(std::string text, std::string file);

    const std::string& text() const { return text_; }
    size_t count(const std::string& table) const;
    std::optional<Value> get(const Place& place, const std::string& key) const;
    /// Empty if it has none.
    std::string name_of(const Place& place) const { return get(place, "name").value_or(Value{}).text; }
    /// The stem, or else the stem and a number, which no body has.
    std::string free_name(std::string stem) const;

    /// With no value, the key is taken out.
    Document with(const Place& place, const std::string& key, const std::optional<std::string>& written) const;
    /// With one more [[table]], of these lines.
    Document plus(const std::string& table, const std::string& lines) const;
    Document without(const Place& place) const;
    /// With each file's name made to lead from another folder to the same file.
    Document moved(const std::filesystem::path& from, const std::filesystem::path& to) const;

private:
    /// The edited text if it means what it should, which a rare form of TOML can prevent; and else a fresh one.
    Document checked(std::string edited, const toml::table& meant) const;

    std::string text_, file_;
    std::shared_ptr<const toml::table> root_;
};

} // namespace playground
