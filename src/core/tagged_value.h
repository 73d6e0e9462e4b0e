// The encoding of a snapshot: a tree of values, each with a name, a type and a size. See docs/snapshots.md.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/containers.h"

namespace ooze {

static_assert(std::endian::native == std::endian::little, "numbers are stored as the machine holds them");

/// The numbers are part of the format.
enum class ValueType : uint8_t {
    kBool = 1,
    kU8 = 2,
    kU16 = 3,
    kI32 = 4,
    kU32 = 5,
    kI64 = 6,
    kU64 = 7,
    kF32 = 8,
    kF64 = 9,
    kObject = 16, ///< holds named values
    kList = 17,   ///< holds objects with no names
    kCache = 18   ///< an object that a reader may ignore
};

/// Bytes in one number of this type, or 0 if the type is not a number.
size_t number_size(ValueType type);

struct TaggedValue {
    std::string_view name;
    ValueType type;
    std::span<const std::byte> content;
};

/// Refuses the snapshot, with OOZE_BAD_SNAPSHOT, unless the condition holds.
void expect_consistent(bool condition);

/// Removes `size` bytes from the front of `bytes`, and returns them.
std::span<const std::byte> take_bytes(std::span<const std::byte>& bytes, uint64_t size);
/// Removes one value from the front of `bytes`, and returns it.
TaggedValue take_value(std::span<const std::byte>& bytes);

class TaggedWriter {
public:
    /// Overwrites `bytes` from `start` on, which reuses their memory without clearing it.
    TaggedWriter(Vector<std::byte>& bytes, size_t start) : bytes_(bytes), end_(start) {}

    /// Appends a value whose content is still to be filled in. Returns the content's offset.
    size_t append(std::string_view name, ValueType type, size_t size);
    void append(const TaggedValue& value);
    /// Values that are appended between these two calls are the content. close() takes what open() returned.
    size_t open(std::string_view name, ValueType type);
    void close(size_t content);
    /// Valid until the next value is appended.
    std::byte* at(size_t offset) { return bytes_.data() + offset; }
    /// Cuts the bytes to what was written.
    void finish() { bytes_.resize(end_); }

private:
    size_t append_header(std::string_view name, ValueType type, uint64_t size, bool is_long);

    Vector<std::byte>& bytes_;
    size_t end_;
};

} // namespace ooze
