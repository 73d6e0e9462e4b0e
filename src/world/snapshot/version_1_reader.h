// The encodings of snapshot version 1, which stored fields one after another with no names. Frozen.
#pragma once

#include <functional>

#include "world/snapshot/value_tree.h"

namespace ooze::version_1 {

class Reader;

/// How one struct was stored: a function that reads it, or a list of fields as Reader::fields() takes them.
class Layout {
public:
    Layout(const char* fields); // NOLINT(google-explicit-constructor)
    template <std::invocable<Reader> Function>
    Layout(Function function) : read(std::move(function)) {} // NOLINT(google-explicit-constructor)

    std::function<void(Reader)> read;
};

/// Takes version 1 data off the front of the unread bytes, and adds it to one object of a version 2 tree.
class Reader {
public:
    Reader(std::span<const std::byte>& unread, ValueTree& object) : unread_(unread), object_(object) {}

    /// Fields of numbers, with spaces between them:
    /// - `name:f32` is one number, and `name:f32*3` is three. The types are bool, u8, u16, i32, u32, u64, i64, f32,
    /// f64.
    /// - A final `?` marks an optional field, which has a byte before it. A final `[]` marks an array, with a count.
    /// - A field called `_` is left out of the tree.
    void fields(std::string_view list);

    /// Adds an object, which the caller fills. The reader is valid until the next field is added to this object.
    Reader object(std::string_view name) { return {unread_, object_.add(name, ValueType::kObject)}; }
    void object(std::string_view name, const Layout& layout) { layout.read(object(name)); }
    /// `layout` is the layout_hash() that the cache had in the first release of version 2.
    Reader cache(std::string_view name, uint64_t layout);
    /// A byte, and the object unless that is 0.
    void optional(std::string_view name, const Layout& layout);
    /// A count, and so many objects.
    void list(std::string_view name, const Layout& layout) { list(name, count(), layout); }
    void list(std::string_view name, size_t items, const Layout& layout);
    /// A count, and so many keys with their values. The layout names both.
    void map(std::string_view name, const Layout& layout) { list(name, layout); }
    /// A count, and so many rows of fields of fixed size.
    void streams(std::string_view name, std::string_view list) { streams(name, count(), list); }

    /// A struct that was stored as its size and then its bytes. Its fields go into this object.
    void record(const Layout& layout);
    /// A count, the size of a struct, and so many structs.
    void record_list(std::string_view name, const Layout& layout);
    void record_streams(std::string_view name, std::string_view list);
    /// A definition of the C API, as a size and then its bytes. Fields beyond that size are zero.
    void definition(std::string_view list);

    /// Reads what version 2 rebuilds or has no use for, and returns it.
    ValueTree discard(const Layout& layout);
    /// A count that the unread bytes have room for.
    size_t count();
    template <class T>
    T take() {
        T value;
        std::memcpy(&value, take_bytes(unread_, sizeof value).data(), sizeof value);
        return value;
    }
    /// What has been read into this object so far.
    ValueTree& tree() { return object_; }

private:
    void streams(std::string_view name, size_t rows, std::string_view list);

    std::span<const std::byte>& unread_;
    ValueTree& object_;
};

} // namespace ooze::version_1
