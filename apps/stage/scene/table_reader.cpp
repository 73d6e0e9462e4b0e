#include "stage/scene/table_reader.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <glm/gtc/color_space.hpp>
#include <numeric>

#include "stage/text.h"

namespace stage {
namespace {

constexpr Range kAnyFloat = {-1e38, 1e38};

/// The Levenshtein distance, ignoring case.
size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const unsigned char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b.size(); ++j) {
            const size_t replaced = diagonal + (std::tolower(letter) == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

/// Appends the numbers of a node, which may be nested arrays. Returns false if the node holds anything else.
bool flatten(const toml::node& node, std::vector<double>& numbers) {
    if (const toml::array* array = node.as_array()) {
        return std::all_of(array->begin(), array->end(),
                           [&](const toml::node& item) { return flatten(item, numbers); });
    }
    if (node.is_integer()) numbers.push_back(double(node.as_integer()->get()));
    if (node.is_floating_point()) numbers.push_back(node.as_floating_point()->get());
    return node.is_number();
}

/// Appends a text that differs for any two values that a scene can tell apart.
void summarize(const toml::node& node, std::string& text) {
    text += '(';
    if (const toml::table* table = node.as_table()) {
        for (const auto& [key, value] : *table) summarize(value, text += key.str());
    } else if (const toml::array* array = node.as_array()) {
        for (const toml::node& item : *array) summarize(item, text);
    } else if (node.is_number()) {
        text += fmt::to_string(node.value_or(0.0));
    } else {
        text += node.is_boolean() ? fmt::to_string(node.value_or(false)) : '"' + node.value_or(std::string());
    }
    text += ')';
}

} // namespace

std::optional<vec4> parse_color(const std::string& hex) {
    uint32_t bits = 0;
    if (hex.size() != 7 || hex[0] != '#' || std::from_chars(&hex[1], &hex[7], bits, 16).ptr != &hex[7]) return {};
    return vec4(glm::convertSRGBToLinear(vec3(bits >> 16, bits >> 8 & 255, bits & 255) / 255.0f), 1);
}

toml::table parse_toml(std::string_view text, const std::string& file) {
    if (const int line = find_deep_toml_line(text))
        TableSource{file, line, {}}.refuse(
            "", "this line has too many dots outside numbers; put its items on several lines");
    try {
        return toml::parse(text, file);
    } catch (const toml::parse_error& error) {
        const std::string why(error.description());
        const bool may_be_path = why.find("escape") != why.npos || why.find("unicode scalar") != why.npos;
        TableSource{file, std::max(int(error.source().begin.line), 1), {}}.refuse(
            "", "this is not valid TOML: " + why +
                    (may_be_path                     ? "; in a path, write / for a backslash"
                     : why.find("utf-8") != why.npos ? "; save the file as UTF-8"
                                                     : ""));
    }
}

TableReader::TableReader(const toml::table& table, const std::string& file, const Section& section)
    : table_(table), section_(section), source_{file, std::max(int(table.source().begin.line), 1), {}} {
    for (const auto& [key, value] : table) {
        source_.key_lines[std::string(key.str())] = int(key.source().begin.line);
        summarize(value, source_.values[std::string(key.str())]);
    }
    refuse_unknown_keys();
}

const toml::node* TableReader::find(const std::string& key) const { return table_.get(key); }

bool TableReader::is_text(const std::string& key) const { return has(key) && find(key)->is_string(); }

bool TableReader::is_table(const std::string& key) const { return has(key) && find(key)->is_table(); }

std::optional<std::string> TableReader::text(const std::string& key) const {
    if (!has(key)) return {};
    if (!find(key)->is_string()) source_.refuse(key, key + " must be text in quotes");
    return find(key)->as_string()->get();
}

std::optional<bool> TableReader::flag(const std::string& key) const {
    if (!has(key)) return numbers(key, 1).empty() ? std::nullopt : std::optional(numbers(key, 1)[0] != 0);
    if (!find(key)->is_boolean()) source_.refuse(key, key + " must be true or false");
    return find(key)->as_boolean()->get();
}

std::vector<double> TableReader::numbers(const std::string& key, size_t count) const {
    const Key& known = section_.key(key);
    if (!has(key)) return known.is_optional ? std::vector<double>() : known.values;
    const Range range = known.setting != nullptr && known.type == KeyType::kNumber ? kAnyFloat : known.range;
    std::vector<double> values;
    if (!flatten(*find(key), values) || values.size() != count) {
        const char* form = count == 1   ? "a number"
                           : count == 2 ? "two numbers, as in [1, 2]"
                           : count == 3 ? "three numbers, as in [0, 1, 0]"
                           : count == 4 ? "four numbers"
                                        : "two corners, as in [[0, 0, 0], [1, 1, 1]]";
        source_.refuse(key, fmt::format("{} must be {}", key, form));
    }
    for (const double value : values) {
        if (value >= range.min && value <= range.max) {
            if (value == std::floor(value) || (known.type != KeyType::kWhole && known.type != KeyType::kBits)) continue;
            source_.refuse(
                key, fmt::format("{} {} {:g} but must be a whole number", key, count == 1 ? "is" : "holds", value));
        }
        const std::string wanted = range.min == kAnyFloat.min
                                       ? "a finite number"
                                       : fmt::format("a number from {:g} to {:g}", range.min, range.max);
        source_.refuse(key, fmt::format("{} {} {:g} but must be {}", key, count == 1 ? "is" : "holds",
                                        std::isnan(value) ? NAN : value, wanted));
    }
    return values;
}

std::optional<double> TableReader::number(const std::string& key) const {
    const std::vector<double> values = numbers(key, 1);
    return values.empty() ? std::nullopt : std::optional(values[0]);
}

std::optional<dvec3> TableReader::vector(const std::string& key) const {
    const std::vector<double> values = numbers(key, 3);
    return values.empty() ? std::nullopt : std::optional(make_vec3(values.data()));
}

std::optional<dvec3> TableReader::vector_or_number(const std::string& key) const {
    if (has(key) && !find(key)->is_array()) return dvec3(numbers(key, 1)[0]);
    return vector(key);
}

std::vector<std::vector<double>> TableReader::rows(const std::string& key) const {
    const size_t width = section_.key(key).count;
    std::vector<std::vector<double>> rows;
    if (!has(key)) return rows;
    const toml::array* array = find(key)->as_array();
    const auto is_row = [&](const toml::node& row) {
        std::vector<double> values;
        return row.is_array() && flatten(row, values) && values.size() == width;
    };
    if (array == nullptr || array->empty() || !std::all_of(array->begin(), array->end(), is_row))
        source_.refuse(key, fmt::format("{} must be a list of lists of {} numbers each", key, width));
    const std::vector<double> all = numbers(key, array->size() * width);
    for (auto first = all.begin(); first != all.end(); first += ptrdiff_t(width))
        rows.emplace_back(first, first + ptrdiff_t(width));
    return rows;
}

std::optional<glm::dvec2> TableReader::pair(const std::string& key) const {
    const std::vector<double> values = numbers(key, has(key) && !find(key)->is_array() ? 1 : 2);
    return values.empty() ? std::nullopt : std::optional(glm::dvec2(values.front(), values.back()));
}

std::vector<std::string> TableReader::words(const std::string& key) const {
    std::vector<std::string> words;
    const auto add = [&](const toml::node& node) {
        if (!node.is_string() && !node.is_integer())
            source_.refuse(key, key + " must hold names in quotes, or whole numbers");
        words.push_back(node.is_string() ? node.as_string()->get() : std::to_string(node.as_integer()->get()));
    };
    if (!has(key)) return words;
    if (const toml::array* array = find(key)->as_array())
        std::for_each(array->begin(), array->end(), add);
    else
        add(*find(key));
    return words;
}

std::optional<vec4> TableReader::color_with_alpha(const std::string& key) const {
    const toml::array* array = has(key) ? find(key)->as_array() : nullptr;
    if (!has(key) || (array != nullptr && (array->size() == 3 || array->size() == 4) && !(*array)[0].is_string())) {
        const std::vector<double> values = numbers(key, has(key) ? array->size() : 0);
        if (values.empty()) return {};
        return vec4(make_vec3(values.data()), values.size() == 4 ? values[3] : 1);
    }
    const std::optional<vec4> color = parse_color(find(key)->value_or(std::string()));
    if (!color) source_.refuse(key, key + R"( must be a colour, as in "#80c0ff" or [0.2, 0.5, 1])");
    return color;
}

glm::quat TableReader::rotation() const { return dquat(radians(*vector("rotation"))); }

int TableReader::choice(const std::string& key) const {
    const std::vector<const char*>& names = section_.key(key).choices;
    const std::optional<std::string> name = text(key);
    if (!name) return 0;
    const auto found = std::find(names.begin(), names.end(), lower_case(*name));
    if (found == names.end())
        source_.refuse(key, fmt::format(R"({} is "{}" but must be one of {})", key, *name, fmt::join(names, ", ")));
    return int(found - names.begin());
}

TableReader TableReader::table(const std::string& key) const {
    static const toml::table kEmpty;
    if (has(key) && !find(key)->is_table())
        source_.refuse(key, fmt::format("{0} must be one table, written [{0}]", key));
    return {has(key) ? *find(key)->as_table() : kEmpty, source_.file, section(key)};
}

std::vector<TableReader> TableReader::tables(const std::string& key) const {
    std::vector<TableReader> readers;
    if (!has(key)) return readers;
    const toml::array* array = find(key)->as_array();
    if (array == nullptr || !(array->empty() || array->is_array_of_tables())) {
        source_.refuse(key, fmt::format("each {0} must be a table, written [[{0}]]", key));
    }
    for (const toml::node& item : *array) readers.emplace_back(*item.as_table(), source_.file, section(key));
    return readers;
}

void TableReader::settings(OozeDefKind kind, void* def) const {
    for (const Key& key : section_.keys) {
        if (key.setting == nullptr || key.def != kind || !has(key.name)) continue;
        void* field = static_cast<std::byte*>(def) + key.setting->offset;
        auto* whole = static_cast<int32_t*>(field);
        switch (key.setting->type) {
            case OOZE_SETTING_BOOL: *whole = int(*flag(key.name)); break;
            case OOZE_SETTING_CHOICE: *whole = choice(key.name); break;
            case OOZE_SETTING_INT: std::ranges::copy(numbers(key.name, key.count), whole); break;
            case OOZE_SETTING_BITS: *static_cast<uint32_t*>(field) = uint32_t(*number(key.name)); break;
            case OOZE_SETTING_FLOAT: std::ranges::copy(numbers(key.name, key.count), static_cast<float*>(field)); break;
            case OOZE_SETTING_DOUBLE:
                std::ranges::copy(numbers(key.name, key.count), static_cast<double*>(field));
                break;
        }
    }
}

void TableReader::refuse_unknown_keys() const {
    const std::pair<const std::string, int>* first = nullptr;
    for (const auto& entry : source_.key_lines) {
        const bool is_known = std::ranges::find(section_.keys, entry.first, &Key::name) != section_.keys.end();
        if (!is_known && (first == nullptr || entry.second < first->second)) first = &entry;
    }
    if (first == nullptr) return;
    const Key nearest =
        std::ranges::min(section_.keys, {}, [&](const Key& key) { return edit_distance(first->first, key.name); });
    const std::string title = section_.name.empty() ? "the scene"
                              : section_.repeats    ? "[[" + section_.name + "]]"
                                                    : "[" + section_.name + "]";
    source_.refuse(first->first, fmt::format(R"(unknown key "{}" in {}; the nearest known key is "{}")", first->first,
                                             title, nearest.name));
}

} // namespace stage
