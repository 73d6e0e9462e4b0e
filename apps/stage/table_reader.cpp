#include "stage/table_reader.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <glm/gtc/color_space.hpp>
#include <numeric>

namespace stage {
namespace {

constexpr Range kAnyFloat = {-1e38, 1e38};

/// Levenshtein's, ignoring case.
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

/// Appends the numbers of a node, which may be arrays within arrays. False if it holds anything else.
bool flatten(const toml::node& node, std::vector<double>& numbers) {
    if (const toml::array* array = node.as_array()) {
        return std::all_of(array->begin(), array->end(),
                           [&](const toml::node& item) { return flatten(item, numbers); });
    }
    if (node.is_integer()) numbers.push_back(double(node.as_integer()->get()));
    if (node.is_floating_point()) numbers.push_back(node.as_floating_point()->get());
    return node.is_number();
}

} // namespace

TableReader::TableReader(const toml::table& table, const std::string& file, std::string title)
    : table_(table), title_(std::move(title)), source_{file, std::max(int(table.source().begin.line), 1), {}} {
    for (const auto& [key, value] : table) source_.key_lines[std::string(key.str())] = int(key.source().begin.line);
}

const toml::node* TableReader::find(const std::string& key) {
    known_.insert(key);
    return table_.get(key);
}

bool TableReader::is_text(const std::string& key) { return has(key) && find(key)->is_string(); }

bool TableReader::is_table(const std::string& key) { return has(key) && find(key)->is_table(); }

std::optional<std::string> TableReader::text(const std::string& key) {
    if (!has(key)) return {};
    if (!find(key)->is_string()) source_.refuse(key, key + " must be text in quotes");
    return find(key)->as_string()->get();
}

std::optional<bool> TableReader::flag(const std::string& key) {
    if (!has(key)) return {};
    if (!find(key)->is_boolean()) source_.refuse(key, key + " must be true or false");
    return find(key)->as_boolean()->get();
}

std::vector<double> TableReader::numbers(const std::string& key, size_t count, Range range) {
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
        if (value >= range.min && value <= range.max) continue;
        const std::string wanted = range.min == kAnyFloat.min
                                       ? "a finite number"
                                       : fmt::format("a number from {:g} to {:g}", range.min, range.max);
        source_.refuse(key, fmt::format("{} {} {:g} but must be {}", key, count == 1 ? "is" : "holds",
                                        std::isnan(value) ? NAN : value, wanted));
    }
    return values;
}

std::optional<double> TableReader::number(const std::string& key, Range range) {
    if (!has(key)) return {};
    return numbers(key, 1, range)[0];
}

std::optional<int> TableReader::whole_number(const std::string& key, Range range) {
    const std::optional<double> value = number(key, range);
    return value ? std::optional(as_whole(key, *value)) : std::nullopt;
}

int TableReader::as_whole(const std::string& key, double value) const {
    if (value != std::floor(value))
        source_.refuse(key, fmt::format("{} is {:g} but must be a whole number", key, value));
    return int(value);
}

std::optional<dvec3> TableReader::vector(const std::string& key, Range range) {
    if (!has(key)) return {};
    return make_vec3(numbers(key, 3, range).data());
}

std::optional<dvec3> TableReader::vector_or_number(const std::string& key, Range range) {
    if (has(key) && !find(key)->is_array()) return dvec3(numbers(key, 1, range)[0]);
    return vector(key, range);
}

std::vector<std::vector<double>> TableReader::rows(const std::string& key, size_t width, Range range) {
    std::vector<std::vector<double>> rows;
    if (!has(key)) return rows;
    const toml::array* array = find(key)->as_array();
    const auto is_row = [&](const toml::node& row) {
        std::vector<double> values;
        return row.is_array() && flatten(row, values) && values.size() == width;
    };
    if (array == nullptr || array->empty() || !std::all_of(array->begin(), array->end(), is_row))
        source_.refuse(key, fmt::format("{} must be a list of lists of {} numbers each", key, width));
    const std::vector<double> all = numbers(key, array->size() * width, range);
    for (auto first = all.begin(); first != all.end(); first += ptrdiff_t(width))
        rows.emplace_back(first, first + ptrdiff_t(width));
    return rows;
}

std::optional<glm::dvec2> TableReader::pair(const std::string& key, Range range) {
    if (!has(key)) return {};
    return find(key)->is_array() ? glm::make_vec2(numbers(key, 2, range).data())
                                 : glm::dvec2(numbers(key, 1, range)[0]);
}

std::vector<std::string> TableReader::words(const std::string& key) {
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

std::optional<vec4> TableReader::color_with_alpha(const std::string& key) {
    if (!has(key)) return {};
    const toml::array* array = find(key)->as_array();
    if (array != nullptr && (array->size() == 3 || array->size() == 4) && !(*array)[0].is_string()) {
        const std::vector<double> values = numbers(key, array->size(), {0, 1e4});
        return vec4(make_vec3(values.data()), values.size() == 4 ? values[3] : 1);
    }
    const std::string hex = find(key)->value_or(std::string());
    uint32_t bits = 0;
    if (hex.size() != 7 || hex[0] != '#' || std::from_chars(&hex[1], &hex[7], bits, 16).ptr != &hex[7]) {
        source_.refuse(key, key + R"( must be a colour, as in "#80c0ff" or [0.2, 0.5, 1])");
    }
    return vec4(glm::convertSRGBToLinear(vec3(bits >> 16, bits >> 8 & 255, bits & 255) / 255.0f), 1);
}

glm::quat TableReader::rotation() { return dquat(radians(vector("rotation", {-1e6, 1e6}).value_or(dvec3(0)))); }

std::optional<int> TableReader::choice(const std::string& key, std::span<const char* const> names) {
    const std::optional<std::string> name = text(key);
    if (!name) return {};
    const auto found = std::find(names.begin(), names.end(), *name);
    if (found == names.end())
        source_.refuse(key, fmt::format(R"({} is "{}" but must be one of {})", key, *name, fmt::join(names, ", ")));
    return int(found - names.begin());
}

TableReader TableReader::table(const std::string& key) {
    static const toml::table kEmpty;
    if (has(key) && !find(key)->is_table())
        source_.refuse(key, fmt::format("{0} must be one table, written [{0}]", key));
    return {has(key) ? *find(key)->as_table() : kEmpty, source_.file, "[" + key + "]"};
}

std::vector<TableReader> TableReader::tables(const std::string& key) {
    std::vector<TableReader> readers;
    if (!has(key)) return readers;
    const toml::array* array = find(key)->as_array();
    if (array == nullptr || !(array->empty() || array->is_array_of_tables())) {
        source_.refuse(key, fmt::format("each {0} must be a table, written [[{0}]]", key));
    }
    for (const toml::node& item : *array) readers.emplace_back(*item.as_table(), source_.file, "[[" + key + "]]");
    return readers;
}

void TableReader::settings(OozeDefKind kind, void* def, const std::set<std::string>& left_out) {
    for (size_t index = 0; const OozeSetting* setting = ooze_setting(kind, index); ++index) {
        const std::string key = setting->name;
        if (left_out.contains(key) || !has(key)) continue;
        void* field = static_cast<std::byte*>(def) + setting->offset;
        auto* whole = static_cast<int32_t*>(field);
        switch (setting->type) {
            case OOZE_SETTING_BOOL: *whole = flag(key).value_or(false) ? 1 : 0; break;
            case OOZE_SETTING_INT:
                for (const double value : numbers(key, setting->count, {setting->min, setting->max}))
                    *whole++ = as_whole(key, value);
                break;
            case OOZE_SETTING_BITS: {
                const double bits = numbers(key, 1, {setting->min, setting->max}).at(0);
                if (bits != std::floor(bits)) source_.refuse(key, key + " must be a whole number, as in 0b101");
                *static_cast<uint32_t*>(field) = uint32_t(bits);
                break;
            }
            case OOZE_SETTING_CHOICE:
                *whole = choice(key, {setting->choices, size_t(setting->max) + 1}).value_or(0);
                break;
            case OOZE_SETTING_FLOAT:
                std::ranges::copy(numbers(key, setting->count, kAnyFloat), static_cast<float*>(field));
                break;
            case OOZE_SETTING_DOUBLE:
                std::ranges::copy(numbers(key, setting->count, kAnyFloat), static_cast<double*>(field));
                break;
        }
    }
}

void TableReader::finish() const {
    const std::pair<const std::string, int>* first = nullptr;
    for (const auto& entry : source_.key_lines) {
        if (!known_.contains(entry.first) && (first == nullptr || entry.second < first->second)) first = &entry;
    }
    if (first == nullptr) return;
    const std::string nearest =
        std::ranges::min(known_, {}, [&](const std::string& key) { return edit_distance(first->first, key); });
    source_.refuse(first->first, fmt::format(R"(unknown key "{}" in {}; the nearest known key is "{}")", first->first,
                                             title_, nearest));
}

} // namespace stage
