// One function names a type's fields for both saving and loading. The names are the format: they stay when a member is
// renamed. Loading skips the fields that nothing asks for, and leaves a member as it is if its field is missing.
// docs/snapshots.md says how to change what is stored.
#pragma once

#include <array>
#include <optional>
#include <utility>

#include "core/error.h"
#include "core/hash.h"
#include "core/math.h"
#include "core/settings.h"
#include "core/tagged_value.h"

namespace ooze {

template <class T>
concept IsId = sizeof(T) == 8 && requires(T id) {
    id.index;
    id.generation;
};

/// Has a `Type` for each T that is a run of numbers of that type, with no padding.
template <class T>
struct ScalarOf {};
template <class T>
requires std::is_arithmetic_v<T>
struct ScalarOf<T> {
    using Type = T;
};
template <class T>
requires std::is_enum_v<T>
struct ScalarOf<T> : ScalarOf<std::underlying_type_t<T>> {
};
template <IsId T>
struct ScalarOf<T> : ScalarOf<uint32_t> {};
template <>
struct ScalarOf<OozeBody> : ScalarOf<uint32_t> {};
template <glm::length_t N, class T>
struct ScalarOf<glm::vec<N, T>> : ScalarOf<T> {};
template <class T>
struct ScalarOf<glm::qua<T>> : ScalarOf<T> {};
template <class T>
struct ScalarOf<Box<T>> : ScalarOf<T> {};
template <class T, size_t N>
struct ScalarOf<std::array<T, N>> : ScalarOf<T> {};
template <class T, size_t N>
struct ScalarOf<T[N]> : ScalarOf<T> {};

template <class T>
concept IsNumbers = requires {
    typename ScalarOf<T>::Type;
};

template <IsNumbers T>
consteval ValueType number_type() {
    using Scalar = typename ScalarOf<T>::Type;
    static_assert(sizeof(Scalar) >= 4 || std::is_unsigned_v<Scalar>);
    if (std::is_same_v<Scalar, bool>) return ValueType::kBool;
    if (std::is_floating_point_v<Scalar>) return sizeof(Scalar) == 4 ? ValueType::kF32 : ValueType::kF64;
    if (std::is_signed_v<Scalar>) return sizeof(Scalar) == 4 ? ValueType::kI32 : ValueType::kI64;
    if (sizeof(Scalar) < 4) return sizeof(Scalar) == 1 ? ValueType::kU8 : ValueType::kU16;
    return sizeof(Scalar) == 4 ? ValueType::kU32 : ValueType::kU64;
}

/// Names the fields of `value` in the current object. A type has a member serialize(archive), or, if it is shared with
/// GLSL or C, a function serialize_struct(archive, value) beside it.
void serialize_fields(auto& archive, auto& value) {
    if constexpr (requires { value.serialize(archive); })
        value.serialize(archive);
    else
        serialize_struct(archive, value);
}

/// Stands in for an Archive to learn where a record's fields lie. Each field becomes a stream.
class StreamLayout {
public:
    struct Stream {
        const char* name;
        ValueType type;
        size_t offset, size; ///< bytes, within a record
    };
    static constexpr size_t kMaxStreams = 32;

    template <class Record>
    explicit StreamLayout(Record& record) : record_(&record) {
        serialize_fields(*this, record);
    }

    template <IsNumbers T>
    void operator()(const char* name, T& field) {
        const ptrdiff_t offset = reinterpret_cast<const std::byte*>(&field) - static_cast<const std::byte*>(record_);
        streams_.at(count_++) = {name, number_type<T>(), size_t(offset), sizeof(T)};
    }

    std::span<const Stream> streams() const { return {streams_.data(), count_}; }

private:
    const void* record_;
    std::array<Stream, kMaxStreams> streams_{};
    size_t count_ = 0;
};

class Archive {
public:
    explicit Archive(TaggedWriter& writer) : writer_(&writer) {}
    /// `bytes` is the content of an object.
    explicit Archive(std::span<const std::byte> bytes) : scope_{bytes, bytes} {}

    bool is_loading() const { return writer_ == nullptr; }
    /// Refuses a snapshot that is being loaded, unless the condition holds. Saving never fails by it.
    void expect(bool condition) const { expect_consistent(condition || !is_loading()); }
    /// Whether the object that is being loaded has this field.
    bool has(const char* name) { return find(name).has_value(); }

    template <class T>
    void operator()(const char* name, T& value) {
        if constexpr (IsNumbers<T>)
            numbers(name, number_type<T>(), &value, sizeof value);
        else if constexpr (std::is_array_v<T>)
            fixed_list(name, value);
        else
            object(name, [&] { serialize_fields(*this, value); });
    }
    template <class T, size_t N>
    requires(!IsNumbers<T>) void operator()(const char* name, std::array<T, N>& items) { fixed_list(name, items); }
    template <class T>
    void operator()(const char* name, Vector<T>& items) {
        if constexpr (IsNumbers<T>) {
            if (is_loading() && !has(name)) return;
            if (is_loading()) items.resize(stored_count(name, sizeof(T) / sizeof(typename ScalarOf<T>::Type)));
            numbers(name, number_type<T>(), items.data(), items.size() * sizeof(T));
        } else {
            each(name, items, [&](T& item) { serialize_fields(*this, item); });
        }
    }
    /// An empty optional has no field.
    template <class T>
    void operator()(const char* name, std::optional<T>& item) {
        if (is_loading()) item = has(name) ? std::optional<T>(T()) : std::nullopt;
        if (item) (*this)(name, *item);
    }
    template <class Key, class T>
    void operator()(const char* name, OrderedMap<Key, T>& items) {
        if (is_loading()) items.clear();
        auto next = items.begin();
        indexed_list(name, items.size(), [&](size_t /*index*/) {
            const Key key = pass("key", is_loading() ? Key{} : (next++)->first);
            (*this)("value", items[key]);
        });
    }

    /// Saves `value` and returns it, or returns what was saved. It also serves as the default.
    template <class T>
    T pass(const char* name, T value) {
        (*this)(name, value);
        return value;
    }

    /// The fields that `visit` names form an object. It is called even if the object is missing, so its checks run.
    void object(const char* name, const auto& visit) {
        const Scope outer = enter(name, ValueType::kObject);
        visit();
        leave(outer);
    }

    /// A list of `count` objects, or when loading of as many as were saved. visit(index) names the fields of each.
    void indexed_list(const char* name, size_t count, const auto& visit) {
        const Scope outer = enter(name, ValueType::kList);
        for (size_t index = 0; is_loading() ? !scope_.unread.empty() : index < count; ++index) {
            const Scope list = enter("", ValueType::kObject);
            visit(index);
            leave(list);
        }
        leave(outer);
    }
    /// For items that cannot be made from nothing. visit(item) gets null when loading, and must then append one.
    template <class Items>
    void list(const char* name, Items& items, const auto& visit) {
        if (is_loading()) items.clear();
        indexed_list(name, items.size(), [&](size_t index) { visit(is_loading() ? nullptr : &items[index]); });
    }
    /// For items that can. visit(item) names the fields of each.
    template <class Items>
    void each(const char* name, Items& items, const auto& visit) {
        list(name, items, [&](auto* saved) { visit(saved != nullptr ? *saved : items.emplace_back()); });
    }
    /// For items that exist before they are loaded. The snapshot must have as many.
    void each_existing(const char* name, auto& items, const auto& visit) {
        size_t visited = 0;
        indexed_list(name, std::size(items), [&](size_t index) {
            expect(visited++ < std::size(items));
            visit(items[index]);
        });
        expect(visited == std::size(items));
    }

    /// Many small records, as one array for each field. All of a record's fields must be numbers.
    template <class T>
    void streams(const char* name, Vector<T>& records, const T& defaults = T()) {
        object(name, [&] {
            const size_t rows = row_count(records.size());
            if (is_loading()) records.assign(rows, defaults);
            T sample = defaults;
            transfer_streams(StreamLayout(sample), reinterpret_cast<std::byte*>(records.data()), sizeof(T), rows);
        });
    }
    template <class T>
    void streams(const char* name, Deque<T>& records) {
        Vector<T> copy(records.begin(), records.end());
        streams(name, copy);
        if (is_loading()) records.assign(copy.begin(), copy.end());
    }

    /// Every setting of a definition of the C API, by its public name. One that is missing takes its default.
    void settings(SettingsTable table, void* def);

    /// Data that can be rebuilt from the rest. Returns false, without calling `visit`, if it is missing or was saved
    /// with another `layout`; the caller must then rebuild it. See layout_hash().
    bool cache(const char* name, uint64_t layout, const auto& visit) {
        const Scope outer = enter(name, ValueType::kCache);
        const bool is_usable = pass("layout", is_loading() ? ~layout : layout) == layout;
        if (is_usable) visit();
        leave(outer);
        return is_usable;
    }

private:
    /// The object or the list that is being saved or loaded.
    struct Scope {
        std::span<const std::byte> content, unread;
        size_t opened_at = 0; ///< see TaggedWriter::open()
    };

    void fixed_list(const char* name, auto& items) {
        indexed_list(name, std::size(items), [&](size_t index) {
            if (index < std::size(items)) serialize_fields(*this, items[index]);
        });
    }

    /// Returns the scope that it replaces, for leave().
    Scope enter(std::string_view name, ValueType type);
    void leave(const Scope& outer);
    /// Moves `unread` to the start of the field, since fields are mostly asked for in the order saved.
    std::optional<TaggedValue> find(std::string_view name);
    /// The same, but it moves `unread` past the field.
    std::optional<TaggedValue> take(std::string_view name);
    /// How many items of `width` numbers a field holds. Expects the field.
    size_t stored_count(std::string_view name, size_t width);
    /// `size` is in bytes.
    void numbers(std::string_view name, ValueType type, void* data, size_t size);
    size_t row_count(size_t rows);
    void transfer_streams(const StreamLayout& layout, std::byte* records, size_t stride, size_t rows);

    TaggedWriter* writer_ = nullptr;
    Scope scope_;
};

template <class A, class B>
void serialize_struct(auto& archive, std::pair<A, B>& pair) {
    archive("first", pair.first);
    archive("second", pair.second);
}

/// A hash of the names, types and sizes of the fields of these types, to guard a cache that holds them. Raise
/// `Revision` when a field changes its meaning, or when the cache changes outside these types.
template <int Revision, class... Types>
uint64_t layout_hash() {
    static const uint64_t hash = [] {
        Vector<std::byte> bytes;
        TaggedWriter writer(bytes, 0);
        Archive archive(writer);
        archive.pass("revision", Revision);
        (archive.pass("", Types()), ...);
        writer.finish();
        return hash_of_bytes(bytes);
    }();
    return hash;
}

/// Whether `count` items from `first` on lie within an array of this size.
constexpr bool is_within(int64_t first, int64_t count, size_t size) {
    return first >= 0 && count >= 0 && uint64_t(first) + uint64_t(count) <= size;
}

} // namespace ooze
