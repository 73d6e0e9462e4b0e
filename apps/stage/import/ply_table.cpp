#include "stage/import/ply_table.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <map>
#include <sstream>

#include "stage/import/refusals.h"
#include "stage/text.h"

namespace stage {
namespace {

struct PlyType {
    size_t size = 0; ///< bytes
    double unit = 1;
    double (*load)(const char*) = nullptr;
};

template <class T>
constexpr PlyType kPlyType = {sizeof(T),
                              std::is_floating_point_v<T> ? 1
                              : sizeof(T) == 2            ? 65535
                                                          : 255,
                              [](const char* bytes) {
                                  T value;
                                  std::memcpy(&value, bytes, sizeof value);
                                  return double(value);
                              }};

PlyType ply_type(const std::string& name) {
    static const std::map<std::string, PlyType> kTypes = {
        {"char", kPlyType<int8_t>},     {"int8", kPlyType<int8_t>},     {"uchar", kPlyType<uint8_t>},
        {"uint8", kPlyType<uint8_t>},   {"short", kPlyType<int16_t>},   {"int16", kPlyType<int16_t>},
        {"ushort", kPlyType<uint16_t>}, {"uint16", kPlyType<uint16_t>}, {"int", kPlyType<int32_t>},
        {"int32", kPlyType<int32_t>},   {"uint", kPlyType<uint32_t>},   {"uint32", kPlyType<uint32_t>},
        {"float", kPlyType<float>},     {"float32", kPlyType<float>},   {"double", kPlyType<double>},
        {"float64", kPlyType<double>}};
    if (!kTypes.contains(name)) refuse_broken("its header has a property of no known type");
    return kTypes.at(name);
}

class PlyParser {
public:
    explicit PlyParser(std::string bytes) : bytes_(std::move(bytes)), rest_(bytes_) {}

    PlyTable parse() {
        read_header();
        // Some exporters write the decimal comma of their machine's locale.
        if (is_text_) std::replace(bytes_.end() - ptrdiff_t(rest_.size()), bytes_.end(), ',', '.');
        for (size_t i = 0; i < table_.elements.size(); ++i) read_rows(table_.elements[i], types_[i]);
        return std::move(table_);
    }

private:
    /// The type of a list's length, and of the values.
    using PropertyTypes = std::pair<PlyType, PlyType>;

    void read_header() {
        if (lower_case(std::string(rest_.substr(0, 3))) != "ply") refuse_broken(R"(it does not start with "ply")");
        for (;;) {
            const size_t end = rest_.find('\n');
            if (end == std::string_view::npos) refuse_broken("it has no whole PLY header");
            std::istringstream words{std::string(rest_.substr(0, end))};
            rest_.remove_prefix(end + 1);
            const auto word = [&] {
                std::string text;
                words >> text;
                return text;
            };
            const std::string keyword = word();
            if (keyword == "end_header") break;
            if (keyword == "format") format_ = word();
            if (keyword == "comment" && word() == "TextureFile") std::getline(words >> std::ws, table_.texture, '\r');
            if (keyword == "element") {
                PlyElement& element = table_.elements.emplace_back();
                if (!(words >> element.name >> element.count)) refuse_broken("its header has an element with no count");
                types_.emplace_back();
            }
            if (keyword != "property" || types_.empty()) continue;
            const std::string kind = word();
            const PlyType length = kind == "list" ? ply_type(word()) : PlyType();
            const PlyType value = ply_type(kind == "list" ? word() : kind);
            types_.back().emplace_back(length, value);
            table_.elements.back().properties.push_back({word(), value.unit, {}, std::vector<size_t>(kind == "list")});
        }
        is_text_ = format_ == "ascii";
        is_big_endian_ = format_ == "binary_big_endian";
        if (!is_text_ && !is_big_endian_ && format_ != "binary_little_endian")
            refuse_broken("its format must be ascii, binary_little_endian or binary_big_endian");
    }

    void read_rows(PlyElement& element, const std::vector<PropertyTypes>& types) {
        for (size_t row = 0; row < element.count && !types.empty(); ++row) {
            const auto next = [&](const PlyType& type) {
                double value = 0;
                if (is_text_ ? read_text(value) : read_binary(type, value)) return value;
                refuse_broken("{} {:.40} {} of {}", rest_.empty() ? "it ends at" : "a number is missing in",
                              element.name, row + 1, element.count);
            };
            if (is_text_) rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
            for (size_t i = 0; i < types.size(); ++i) {
                PlyProperty& property = element.properties[i];
                const double length = property.starts.empty() ? 1 : next(types[i].first);
                for (size_t k = 0; double(k) < length; ++k) property.values.push_back(next(types[i].second));
                if (!property.starts.empty()) property.starts.push_back(property.values.size());
            }
            if (is_text_) rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
        }
    }

    /// Reads within the current line.
    bool read_text(double& value) {
        while (rest_.starts_with(' ') || rest_.starts_with('\t') || rest_.starts_with('+')) rest_.remove_prefix(1);
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        rest_.remove_prefix(end - rest_.data());
        return error == std::errc() && (rest_.empty() || uint8_t(rest_[0]) <= ' ');
    }

    bool read_binary(const PlyType& type, double& value) {
        if (rest_.size() < type.size) {
            rest_ = {};
            return false;
        }
        std::array<char, sizeof(double)> swapped{};
        if (is_big_endian_) std::reverse_copy(rest_.begin(), rest_.begin() + type.size, swapped.begin());
        value = type.load(is_big_endian_ ? swapped.data() : rest_.data());
        rest_.remove_prefix(type.size);
        return true;
    }

    std::string bytes_;
    std::string_view rest_;
    std::string format_;
    bool is_text_ = false, is_big_endian_ = false;
    PlyTable table_;
    std::vector<std::vector<PropertyTypes>> types_; ///< of each element's properties
};

} // namespace

const PlyProperty* PlyElement::find(std::initializer_list<std::string_view> names, bool is_list) const {
    for (const std::string_view wanted : names) {
        const auto found = std::ranges::find(properties, wanted, &PlyProperty::name);
        if (found != properties.end() && found->starts.empty() != is_list) return &*found;
    }
    return nullptr;
}

const PlyElement& PlyTable::element(std::string_view name) const {
    static const PlyElement kEmpty;
    const auto found = std::ranges::find(elements, name, &PlyElement::name);
    return found != elements.end() ? *found : kEmpty;
}

PlyTable parse_ply(std::string bytes) { return PlyParser(std::move(bytes)).parse(); }

} // namespace stage
