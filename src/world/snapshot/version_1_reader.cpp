#include "world/snapshot/version_1_reader.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace ooze::version_1 {
namespace {

struct Field {
    std::string_view name;
    ValueType type;
    size_t size; ///< bytes
    bool is_optional, is_array;
};

ValueType type_called(std::string_view name) {
    constexpr std::array<std::string_view, 9> kNames = {"bool", "u8", "u16", "i32", "u32", "i64", "u64", "f32", "f64"};
    const auto type = ValueType(std::ranges::find(kNames, name) - kNames.begin() + int(ValueType::kBool));
    expect_consistent(number_size(type) != 0);
    return type;
}

Field parse_field(std::string_view text) {
    const size_t colon = std::ranges::find(text, ':') - text.begin();
    const std::string_view rest = text.substr(colon + 1);
    const ValueType type = type_called(rest.substr(0, rest.find_first_of("*?[")));
    size_t width = 1;
    if (const size_t star = rest.find('*'); star != std::string_view::npos)
        std::from_chars(&rest[star + 1], rest.data() + rest.size(), width);
    return {text.substr(0, colon), type, width * number_size(type), rest.ends_with('?'), rest.ends_with("[]")};
}

Vector<Field> parse_fields(std::string_view list) {
    Vector<Field> fields;
    while (!list.empty()) {
        const size_t end = std::min(list.find(' '), list.size());
        fields.push_back(parse_field(list.substr(0, end)));
        list.remove_prefix(std::min(end + 1, list.size()));
    }
    return fields;
}

size_t size_of_all(const Vector<Field>& fields) {
    size_t size = 0;
    for (const Field& field : fields) size += field.size;
    return size;
}

} // namespace

Layout::Layout(const char* fields) : read([fields](Reader reader) { reader.fields(fields); }) {}

size_t Reader::count() {
    const auto stored = take<uint64_t>();
    expect_consistent(stored <= unread_.size());
    return size_t(stored);
}

void Reader::fields(std::string_view list) {
    for (const Field& field : parse_fields(list)) {
        if (field.is_optional && take<uint8_t>() == 0) continue;
        const uint64_t items = field.is_array ? count() : 1;
        const std::span<const std::byte> bytes = take_bytes(unread_, items * field.size);
        if (field.name != "_") object_.add(field.name, field.type).bytes.assign(bytes.begin(), bytes.end());
    }
}

Reader Reader::cache(std::string_view name, uint64_t layout) {
    ValueTree& added = object_.add(name, ValueType::kCache);
    added.add_number("layout", ValueType::kU64, layout);
    return {unread_, added};
}

void Reader::optional(std::string_view name, const Layout& layout) {
    if (take<uint8_t>() != 0) object(name, layout);
}

void Reader::list(std::string_view name, size_t items, const Layout& layout) {
    Reader added(unread_, object_.add(name, ValueType::kList));
    for (size_t i = 0; i < items; ++i) added.object("", layout);
}

void Reader::streams(std::string_view name, size_t rows, std::string_view list) {
    const Vector<Field> fields = parse_fields(list);
    const size_t stride = size_of_all(fields);
    const std::span<const std::byte> bytes = take_bytes(unread_, uint64_t(rows) * stride);
    ValueTree& added = object_.add(name, ValueType::kObject);
    added.add_number<uint64_t>("rows", ValueType::kU64, rows);
    size_t next_offset = 0;
    for (const Field& field : fields) {
        const size_t offset = std::exchange(next_offset, next_offset + field.size);
        if (field.name == "_") continue;
        Vector<std::byte>& stream = added.add(field.name, field.type).bytes;
        stream.resize(rows * field.size);
        for (size_t row = 0; row < rows; ++row)
            std::memcpy(&stream[row * field.size], &bytes[row * stride + offset], field.size);
    }
}

void Reader::record(const Layout& layout) {
    const auto size = take<uint32_t>();
    std::span<const std::byte> bytes = take_bytes(unread_, size);
    layout.read({bytes, object_});
    expect_consistent(bytes.empty());
}

void Reader::record_list(std::string_view name, const Layout& layout) {
    const size_t items = count();
    const auto size = take<uint32_t>();
    std::span<const std::byte> bytes = take_bytes(unread_, uint64_t(items) * size);
    Reader(bytes, object_).list(name, items, layout);
    expect_consistent(bytes.empty());
}

void Reader::record_streams(std::string_view name, std::string_view list) {
    const size_t rows = count();
    expect_consistent(take<uint32_t>() == size_of_all(parse_fields(list)));
    streams(name, rows, list);
}

void Reader::definition(std::string_view list) {
    Vector<std::byte> whole(size_of_all(parse_fields(list)));
    const auto size = take<uint32_t>();
    expect_consistent(size <= whole.size());
    std::ranges::copy(take_bytes(unread_, size), whole.begin());
    std::span<const std::byte> bytes = whole;
    Reader(bytes, object_).object("definition").fields(list);
}

ValueTree Reader::discard(const Layout& layout) {
    ValueTree discarded;
    layout.read({unread_, discarded});
    return discarded;
}

} // namespace ooze::version_1
