#include "playground/document.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <sstream>

namespace playground {
namespace {

namespace fs = std::filesystem;
using stage::BadInput, stage::KeyType;

template <class Table>
Table* table_at(Table& root, const TableRef& place) {
    auto view = stage::section(place.table).repeats ? root[place.table][place.index] : root[place.table];
    return (place.inner.empty() ? view : view[place.inner]).as_table();
}

/// Writes a TOML value on one line.
std::string write_node(const toml::node& node) {
    std::vector<std::string> parts;
    if (const toml::table* table = node.as_table()) {
        for (const auto& [key, value] : *table) parts.push_back(fmt::format("{} = {}", key.str(), write_node(value)));
        return fmt::format("{{ {} }}", fmt::join(parts, ", "));
    }
    if (const toml::array* array = node.as_array()) {
        for (const toml::node& item : *array) parts.push_back(write_node(item));
        return fmt::format("[{}]", fmt::join(parts, ", "));
    }
    if (node.is_floating_point()) return fmt::format("{:#}", node.value_or(0.0));
    if (node.is_integer()) return std::to_string(node.value_or(int64_t{0}));
    return node.is_boolean() ? fmt::to_string(node.value_or(false)) : write_text(node.value_or(std::string()));
}

void gather_numbers(const toml::node& node, std::vector<double>& numbers) {
    if (const toml::array* array = node.as_array()) {
        for (const toml::node& item : *array) gather_numbers(item, numbers);
    } else if (node.is_number() || node.is_boolean()) {
        numbers.push_back(node.is_number() ? node.value_or(0.0) : double(node.value_or(false)));
    }
}

bool has_heading(const toml::node& node) { return node.is_table() && !node.as_table()->is_inline(); }

uint32_t last_line_of(const toml::table& table, bool with_inner_tables) {
    uint32_t last = table.source().begin.line;
    for (const auto& [key, value] : table) {
        if (!has_heading(value))
            last = std::max(last, value.source().end.line);
        else if (with_inner_tables)
            last = std::max(last, last_line_of(*value.as_table(), true));
    }
    return last;
}

/// Edits a text at the parser's lines and columns, which start at 1 and count code points.
class LineEditor {
public:
    explicit LineEditor(std::string text)
        : text_(std::move(text)), ends_in_crlf_(text_.find("\r\n") != std::string::npos) {
        if (!text_.empty() && text_.back() != '\n') text_ += with_endings("\n");
    }

    std::string replace(const toml::source_region& region, const std::string& by) {
        return text_.replace(offset(region.begin), offset(region.end) - offset(region.begin), by);
    }
    std::string insert_after(uint32_t line, const std::string& lines) {
        return text_.insert(offset({line + 1, 1}), with_endings(lines));
    }
    std::string erase(uint32_t first, uint32_t last) { return replace({{first, 1}, {last + 1, 1}}, ""); }
    /// Erases the lines, and the empty line before them.
    std::string erase_paragraph(uint32_t first, uint32_t last) {
        return erase(first > 1 && std::isspace(uint8_t(text_[offset({first - 1, 1})])) != 0 &&
                             offset({first, 1}) - offset({first - 1, 1}) <= 2
                         ? first - 1
                         : first,
                     last);
    }
    std::string append(const std::string& lines) const {
        return text_ + with_endings((text_.empty() ? "" : "\n") + lines);
    }

private:
    size_t offset(toml::source_position position) const {
        size_t at = text_.starts_with("\xEF\xBB\xBF") ? 3 : 0;
        for (uint32_t line = 1; line < position.line && at < text_.size(); ++line) at = text_.find('\n', at) + 1;
        for (uint32_t column = 1; column < position.column && at < text_.size(); ++column) {
            for (++at; at < text_.size() && (text_[at] & 0xC0) == 0x80;) ++at;
        }
        return at;
    }
    std::string with_endings(const std::string& lines) const {
        std::string ended;
        for (const char character : lines)
            ended += character == '\n' && ends_in_crlf_ ? "\r\n" : std::string(1, character);
        return ended;
    }

    std::string text_;
    bool ends_in_crlf_;
};

} // namespace

std::string write_text(std::string_view text) {
    std::string quoted = "\"";
    for (const char character : text) {
        if (character == '"' || character == '\\') quoted += '\\';
        quoted += std::iscntrl(uint8_t(character)) != 0 ? fmt::format("\\u{:04x}", int(character))
                                                        : std::string(1, character);
    }
    return quoted + '"';
}

std::string write_numbers(std::span<const double> numbers, size_t row) {
    std::vector<std::string> parts;
    for (size_t i = 0; i < numbers.size(); i += std::max<size_t>(row, 1)) {
        const double number = numbers[i] + 0.0, size = std::abs(number);
        // A position far from the origin still needs its millimetres.
        parts.push_back(row > 0                     ? write_numbers(numbers.subspan(i, row))
                        : size >= 10 && size < 1e10 ? fmt::to_string(std::round(number * 1000) / 1000)
                                                    : fmt::format("{:.4g}", number));
    }
    return numbers.size() == 1 ? parts[0] : fmt::format("[{}]", fmt::join(parts, ", "));
}

std::string write_path(const fs::path& file, const fs::path& folder) {
    const fs::path whole = fs::weakly_canonical(fs::absolute(file));
    const fs::path relative = whole.lexically_relative(fs::weakly_canonical(fs::absolute(folder / ".")));
    return write_text(
        (relative.empty() || relative.generic_string().starts_with("../../../") ? whole : relative).generic_string());
}

SceneDocument::SceneDocument(std::string text, std::string file)
    : text_(std::move(text)),
      file_(std::move(file)),
      root_(std::make_shared<toml::table>(stage::parse_toml(text_, file_))) {}

size_t SceneDocument::count(const std::string& table) const {
    const toml::array* array = (*root_)[table].as_array();
    return !stage::section(table).repeats ? 1 : array != nullptr ? array->size() : 0;
}

std::optional<KeyValue> SceneDocument::get(const TableRef& place, const std::string& key) const {
    const toml::table* table = table_at(*root_, place);
    const toml::node* node = table != nullptr ? table->get(key) : nullptr;
    if (node == nullptr) return {};
    KeyValue value = {write_node(*node), node->value_or(std::string())};
    gather_numbers(*node, value.numbers);
    return value;
}

std::string SceneDocument::free_name(std::string stem) const {
    constexpr size_t kMaxLength = 40;
    std::erase_if(stem, [](unsigned char character) {
        return character >= 128 || (std::isalnum(character) == 0 && character != '_' && character != '-');
    });
    stem = stem.empty() ? "body" : stem.substr(0, kMaxLength);
    std::set<std::string> taken;
    for (const stage::Key& table : stage::section("").keys) {
        for (size_t i = 0; i < count(table.name); ++i) taken.insert(name_of({table.name, i}));
    }
    std::string name = stem;
    // Copies and halves are numbered after a hyphen.
    for (int n = 2; taken.contains(name); ++n) name = fmt::format("{}_{}", stem, n);
    return name;
}

SceneDocument SceneDocument::with(const TableRef& place, const std::string& key,
                                  const std::optional<std::string>& written) const {
    const toml::table* table = table_at(*root_, place);
    if (!written && (table == nullptr || !table->contains(key))) return *this;
    if (table == nullptr && !place.inner.empty())
        return with({place.table, place.index}, place.inner, fmt::format("{{ {} = {} }}", key, *written));

    toml::table expected = *root_;
    if (table == nullptr) expected.insert(place.table, toml::table());
    toml::table& changed = *table_at(expected, place);
    changed.erase(key);
    const std::string line = fmt::format("{} = {}\n", key, written.value_or(""));
    if (written) changed.insert(key, *stage::parse_toml(line, key).get(key));

    LineEditor lines(text_);
    if (table == nullptr) return checked(lines.append(fmt::format("[{}]\n{}", place.table, line)), expected);
    const toml::node* old = table->get(key);
    if (old != nullptr && has_heading(*old)) {
        const SceneDocument bare(lines.erase_paragraph(old->source().begin.line, last_line_of(*old->as_table(), true)),
                                 file_);
        return checked(bare.get(place, key) ? text_ : bare.with(place, key, written).text_, expected);
    }
    if (old != nullptr && written) return checked(lines.replace(old->source(), *written), expected);
    if (table->is_inline()) return checked(lines.replace(table->source(), write_node(changed)), expected);
    if (written) return checked(lines.insert_after(last_line_of(*table, false), line), expected);
    return checked(lines.erase(old->source().begin.line, old->source().end.line), expected);
}

SceneDocument SceneDocument::with_table(const std::string& table, const std::string& lines) const {
    toml::table expected = *root_;
    expected.insert(table, toml::array());
    expected[table].as_array()->push_back(stage::parse_toml(lines, table));
    return checked(LineEditor(text_).append(fmt::format("[[{}]]\n{}", table, lines)), expected);
}

SceneDocument SceneDocument::without(const TableRef& place) const {
    toml::table expected = *root_;
    toml::array& array = *expected[place.table].as_array();
    array.erase(array.begin() + ptrdiff_t(place.index));
    if (array.empty()) expected.erase(place.table);
    const toml::table& table = *table_at(*root_, place);
    return checked(LineEditor(text_).erase_paragraph(table.source().begin.line, last_line_of(table, true)), expected);
}

SceneDocument SceneDocument::moved(const fs::path& from, const fs::path& to) const {
    std::error_code missing;
    if (fs::equivalent(from / ".", to / ".", missing)) return *this;
    SceneDocument result = *this;
    const auto move_files = [&](const TableRef& place, const auto& move_inner) -> void {
        for (const stage::Key& key : place.section().keys) {
            if (key.type == KeyType::kTable) move_inner(TableRef{place.table, place.index, key.name}, move_inner);
            if (key.type != KeyType::kFile && key.type != KeyType::kShape) continue;
            const fs::path file = get(place, key.name).value_or(KeyValue{}).text;
            if (key.type == KeyType::kFile ? !file.empty() : file.has_extension())
                result = result.with(place, key.name, write_path(from / file, to));
        }
    };
    for (const stage::Key& table : stage::section("").keys) {
        for (size_t i = 0; i < count(table.name); ++i) move_files({table.name, i}, move_files);
    }
    return result;
}

SceneDocument SceneDocument::checked(std::string edited, const toml::table& expected) const {
    try {
        if (SceneDocument result(std::move(edited), file_); *result.root_ == expected) return result;
    } catch (const BadInput&) {
        // The edit broke the text, which is written afresh below.
    }
    std::ostringstream fresh;
    std::istringstream old(text_);
    for (std::string line; std::getline(old, line);) {
        if (line.starts_with('#')) fresh << line << '\n';
    }
    fresh << expected << '\n';
    return {fresh.str(), file_};
}

} // namespace playground
