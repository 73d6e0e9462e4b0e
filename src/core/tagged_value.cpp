#include "core/tagged_value.h"

#include <algorithm>
#include <cstring>

#include "core/error.h"

namespace ooze {
namespace {

constexpr uint8_t kLongSize = 255; // in place of a size, it says that the size follows in 8 bytes

} // namespace

size_t number_size(ValueType type) {
    switch (type) {
        case ValueType::kBool:
        case ValueType::kU8: return 1;
        case ValueType::kU16: return 2;
        case ValueType::kI32:
        case ValueType::kU32:
        case ValueType::kF32: return 4;
        case ValueType::kI64:
        case ValueType::kU64:
        case ValueType::kF64: return 8;
        default: return 0;
    }
}

void expect_consistent(bool condition) {
    if (!condition) throw Error(OOZE_BAD_SNAPSHOT, "the snapshot's contents do not fit together");
}

std::span<const std::byte> take_bytes(std::span<const std::byte>& bytes, uint64_t size) {
    expect_consistent(size <= bytes.size());
    const std::span<const std::byte> taken = bytes.first(size_t(size));
    bytes = bytes.subspan(size_t(size));
    return taken;
}

TaggedValue take_value(std::span<const std::byte>& bytes) {
    const auto name_size = size_t(take_bytes(bytes, 1)[0]);
    const std::byte* header = take_bytes(bytes, name_size + 2).data();
    auto size = uint64_t(header[name_size + 1]);
    if (size == kLongSize) std::memcpy(&size, take_bytes(bytes, sizeof size).data(), sizeof size);
    return {{reinterpret_cast<const char*>(header), name_size}, ValueType(header[name_size]), take_bytes(bytes, size)};
}

size_t TaggedWriter::append_header(std::string_view name, ValueType type, uint64_t size, bool is_long) {
    const size_t start = end_;
    const size_t content = start + name.size() + 3 + (is_long ? sizeof size : 0);
    end_ = content + size_t(size);
    constexpr size_t kSpareBytes = 4096; // so that most small values need no resizing
    if (end_ > bytes_.size()) bytes_.resize(end_ + kSpareBytes);
    std::byte* header = at(start);
    header[0] = std::byte(name.size());
    std::ranges::copy(name, reinterpret_cast<char*>(header + 1));
    header[name.size() + 1] = std::byte(type);
    header[name.size() + 2] = std::byte(is_long ? kLongSize : size);
    if (is_long) std::memcpy(header + name.size() + 3, &size, sizeof size);
    return content;
}

size_t TaggedWriter::append(std::string_view name, ValueType type, size_t size) {
    return append_header(name, type, size, size >= kLongSize);
}

void TaggedWriter::append(const TaggedValue& value) {
    const size_t content = append(value.name, value.type, value.content.size());
    std::ranges::copy(value.content, at(content));
}

size_t TaggedWriter::open(std::string_view name, ValueType type) { return append_header(name, type, 0, true); }

void TaggedWriter::close(size_t content) {
    const uint64_t size = end_ - content;
    std::memcpy(at(content - sizeof size), &size, sizeof size);
}

} // namespace ooze
