#include "core/archive.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace ooze {
namespace {

template <class T>
T read_as(const std::byte* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

bool is_real(ValueType type) { return type == ValueType::kF32 || type == ValueType::kF64; }

int64_t read_integer(ValueType type, const std::byte* from) {
    if (type == ValueType::kI32) return read_as<int32_t>(from);
    int64_t value = 0;
    std::memcpy(&value, from, number_size(type));
    return value;
}

/// Any number may be loaded as a real one, and an integer as any other integer.
void convert_number(ValueType from_type, const std::byte* from, ValueType to_type, std::byte* to) {
    if (is_real(to_type)) {
        const double wide = from_type == ValueType::kF32   ? read_as<float>(from)
                            : from_type == ValueType::kF64 ? read_as<double>(from)
                                                           : double(read_integer(from_type, from));
        const auto narrow = float(wide);
        std::memcpy(to, to_type == ValueType::kF32 ? static_cast<const void*>(&narrow) : &wide, number_size(to_type));
        return;
    }
    expect_consistent(!is_real(from_type));
    int64_t value = read_integer(from_type, from);
    if (to_type == ValueType::kBool) value = value != 0 ? 1 : 0;
    std::memcpy(to, &value, number_size(to_type));
}

/// A bool is never copied as it is, since a byte above 1 is not a valid one.
bool needs_conversion(ValueType from_type, ValueType to_type) {
    return from_type != to_type || to_type == ValueType::kBool;
}

/// Loads as many numbers as both sides have room for.
void load_numbers(ValueType from_type, std::span<const std::byte> from, ValueType to_type, std::span<std::byte> to) {
    const size_t from_size = number_size(from_type);
    const size_t to_size = number_size(to_type);
    expect_consistent(from_size != 0);
    const size_t count = std::min(from.size() / from_size, to.size() / to_size);
    if (!needs_conversion(from_type, to_type)) {
        std::copy_n(from.data(), count * to_size, to.data());
        return;
    }
    for (size_t i = 0; i < count; ++i) convert_number(from_type, &from[i * from_size], to_type, &to[i * to_size]);
}

/// One field's way between the records and its stream.
struct StridedCopy {
    const std::byte* from;
    size_t from_stride;
    std::byte* to;
    size_t to_stride;
    size_t size;
};

/// With a `Size` other than 0, the compiler turns each copy into a move or two.
template <size_t Size>
void copy_rows(StridedCopy copy, size_t first, size_t end) {
    for (size_t row = first; row < end; ++row)
        std::memcpy(copy.to + row * copy.to_stride, copy.from + row * copy.from_stride, Size != 0 ? Size : copy.size);
}

void copy_all_rows(std::span<const StridedCopy> copies, size_t rows) {
    constexpr size_t kRowsInBlock = 128; // so that the records stay in the nearest cache while each field is copied
    for (size_t first = 0; first < rows; first += kRowsInBlock) {
        const size_t end = std::min(first + kRowsInBlock, rows);
        for (const StridedCopy& copy : copies) {
            switch (copy.size) {
                case 4: copy_rows<4>(copy, first, end); break;
                case 12: copy_rows<12>(copy, first, end); break;
                case 16: copy_rows<16>(copy, first, end); break;
                case 48: copy_rows<48>(copy, first, end); break;
                default: copy_rows<0>(copy, first, end);
            }
        }
    }
}

ValueType number_type_of(const OozeSetting& setting) {
    switch (setting.type) {
        case OOZE_SETTING_FLOAT: return ValueType::kF32;
        case OOZE_SETTING_DOUBLE: return ValueType::kF64;
        case OOZE_SETTING_BITS: return ValueType::kU32;
        default: return ValueType::kI32;
    }
}

} // namespace

std::optional<TaggedValue> Archive::find(std::string_view name) {
    for (std::span<const std::byte> rest : {scope_.unread, scope_.content}) {
        while (!rest.empty()) {
            const std::span<const std::byte> from_here = rest;
            const TaggedValue value = take_value(rest);
            if (value.name != name) continue;
            scope_.unread = from_here;
            return value;
        }
    }
    return std::nullopt;
}

std::optional<TaggedValue> Archive::take(std::string_view name) {
    const std::optional<TaggedValue> value = find(name);
    if (value) scope_.unread = {value->content.data() + value->content.size(), std::to_address(scope_.unread.end())};
    return value;
}

Archive::Scope Archive::enter(std::string_view name, ValueType type) {
    if (!is_loading()) return std::exchange(scope_, {.opened_at = writer_->open(name, type)});
    const bool is_list_item = name.empty();
    const TaggedValue value =
        is_list_item ? take_value(scope_.unread) : take(name).value_or(TaggedValue{name, type, {}});
    expect(value.type == type);
    return std::exchange(scope_, {value.content, value.content});
}

void Archive::leave(const Scope& outer) {
    if (!is_loading()) writer_->close(scope_.opened_at);
    scope_ = outer;
}

size_t Archive::stored_count(std::string_view name, size_t width) {
    const TaggedValue value = find(name).value();
    const size_t item_size = number_size(value.type) * width;
    expect(item_size != 0 && value.content.size() % item_size == 0);
    return value.content.size() / item_size;
}

void Archive::numbers(std::string_view name, ValueType type, void* data, size_t size) {
    const std::span<std::byte> bytes(static_cast<std::byte*>(data), size);
    if (!is_loading())
        writer_->append({name, type, bytes});
    else if (const std::optional<TaggedValue> value = take(name))
        load_numbers(value->type, value->content, type, bytes);
}

void Archive::settings(SettingsTable table, void* def) {
    if (is_loading()) write_defaults(table, def);
    for (const OozeSetting& setting : table) {
        const ValueType type = number_type_of(setting);
        numbers(setting.name, type, static_cast<std::byte*>(def) + setting.offset, setting.count * number_size(type));
    }
}

size_t Archive::row_count(size_t rows) {
    const auto stored = pass<uint64_t>("rows", is_loading() ? 0 : rows);
    expect(stored <= scope_.content.size());
    return size_t(stored);
}

void Archive::transfer_streams(const StreamLayout& layout, std::byte* records, size_t stride, size_t rows) {
    if (rows == 0) return;
    std::array<StridedCopy, StreamLayout::kMaxStreams> copies{};
    size_t count = 0;
    if (!is_loading()) {
        std::array<size_t, StreamLayout::kMaxStreams> offsets{}; // not pointers, since appending may move the bytes
        for (size_t i = 0; const StreamLayout::Stream& stream : layout.streams())
            offsets[i++] = writer_->append(stream.name, stream.type, rows * stream.size);
        for (const StreamLayout::Stream& stream : layout.streams()) {
            copies[count] = {records + stream.offset, stride, writer_->at(offsets[count]), stream.size, stream.size};
            ++count;
        }
        return copy_all_rows({copies.data(), count}, rows);
    }
    for (const StreamLayout::Stream& stream : layout.streams()) {
        const std::optional<TaggedValue> value = take(stream.name);
        if (!value) continue;
        expect(value->content.size() % rows == 0);
        const size_t stored_size = value->content.size() / rows;
        if (stored_size == stream.size && !needs_conversion(value->type, stream.type)) {
            copies[count++] = {value->content.data(), stored_size, records + stream.offset, stride, stream.size};
            continue;
        }
        for (size_t row = 0; row < rows; ++row) {
            load_numbers(value->type, value->content.subspan(row * stored_size, stored_size), stream.type,
                         {records + row * stride + stream.offset, stream.size});
        }
    }
    copy_all_rows({copies.data(), count}, rows);
}

} // namespace ooze
