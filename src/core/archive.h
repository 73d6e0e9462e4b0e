// One description of a type's fields serves for both saving and loading. Numbers are stored as the machine holds them,
// which is little-endian on every platform that Ooze builds for.
#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <span>

#include "core/containers.h"
#include "core/error.h"
#include "core/math.h"

namespace ooze {

static_assert(std::endian::native == std::endian::little);

/// Specialise for a type with no padding and no pointers, which may then be stored byte for byte.
template <class T>
inline constexpr bool kIsPlain = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <glm::length_t N, class T>
inline constexpr bool kIsPlain<glm::vec<N, T>> = true;
template <class T>
inline constexpr bool kIsPlain<glm::qua<T>> = true;
template <class T>
inline constexpr bool kIsPlain<Box<T>> = true;
template <>
inline constexpr bool kIsPlain<glm::dmat3> = true;
template <class T, size_t N>
inline constexpr bool kIsPlain<std::array<T, N>> = kIsPlain<T>;
template <>
inline constexpr bool kIsPlain<OozeBody> = true;

template <class T>
concept IsId = sizeof(T) == 8 && requires(T id) {
    id.index, id.generation;
};

/// Saves or loads values. A type that is not plain needs a member serialize(archive), which calls archive(its fields).
class Archive {
public:
    /// Appends to `bytes`.
    explicit Archive(Vector<std::byte>& bytes) : saved_(&bytes) {}
    explicit Archive(std::span<const std::byte> bytes) : unread_(bytes) {}

    bool is_loading() const { return saved_ == nullptr; }
    std::span<const std::byte> unread() const { return unread_; }
    /// Throws unless `holds`. Guards against contents that a snapshot with a valid checksum should never have.
    static void expect(bool holds) {
        if (!holds)
            throw Error(OOZE_BAD_SNAPSHOT, "the snapshot's contents do not fit together; load an undamaged copy");
    }

    template <class... Fields>
    void operator()(Fields&&... fields) {
        (transfer(fields), ...);
    }

    /// When saving, stores and returns `value`. When loading, ignores `value` and returns the stored one.
    template <class T>
    T pass(T value) {
        transfer(value);
        return value;
    }

    size_t count(size_t items) {
        const auto stored = pass<uint64_t>(items);
        expect(!is_loading() || stored <= unread_.size());
        return size_t(stored);
    }

    /// Transfers structs with no padding. The struct's size is stored, so that a changed layout is detected.
    template <class T>
    void records(std::span<T> items) {
        static_assert(std::is_trivially_copyable_v<T>);
        expect(pass<uint32_t>(sizeof(T)) == sizeof(T));
        bytes(items.data(), items.size_bytes());
    }
    template <class T>
    void records(Vector<T>& items) {
        const size_t size = count(items.size());
        expect(!is_loading() || size * sizeof(T) <= unread_.size());
        items.resize(size);
        records(std::span(items));
    }
    template <class T>
    void record(T& item) {
        records(std::span(&item, 1));
    }

    /// Transfers a definition of the C API from byte offset `first` on, which skips its size field and its pointers.
    template <class Def>
    void definition(Def& def, size_t first) {
        auto* fields = reinterpret_cast<std::byte*>(&def) + first;
        const auto size = pass<uint32_t>(sizeof def - first);
        expect(size <= sizeof def - first);
        bytes(fields, size);
    }

    /// Transfers items with no default constructor. each(item) serializes one; given null, it first appends one.
    template <class Items, class Each>
    void list(Items& items, const Each& each) {
        const size_t size = count(items.size());
        if (is_loading()) items.clear();
        for (size_t i = 0; i < size; ++i) each(is_loading() ? nullptr : &items[i]);
    }

    /// Transfers data that only some readers can use. The others call absent_part() instead, both to load and to save.
    template <class Visit>
    void optional_part(const Visit& visit) {
        Vector<std::byte> part;
        if (is_loading()) transfer(part);
        Archive inner = is_loading() ? Archive(std::span<const std::byte>(part)) : Archive(part);
        if (!is_loading() || !part.empty()) visit(inner);
        if (!is_loading()) transfer(part);
    }
    void absent_part() { pass(Vector<std::byte>()); }

private:
    void bytes(void* data, size_t size) {
        if (size == 0) return;
        if (!is_loading()) {
            saved_->insert(saved_->end(), static_cast<std::byte*>(data), static_cast<std::byte*>(data) + size);
            return;
        }
        expect(size <= unread_.size());
        std::memcpy(data, unread_.data(), size);
        unread_ = unread_.subspan(size);
    }

    template <class T>
    void transfer(T& value) {
        if constexpr (kIsPlain<T> || IsId<T>)
            bytes(&value, sizeof value);
        else
            value.serialize(*this);
    }
    void transfer(bool& value) { value = pass<uint8_t>(value ? 1 : 0) != 0; }
    template <class T>
    void transfer(Vector<T>& items) {
        items.resize(count(items.size()));
        if constexpr (kIsPlain<T>)
            bytes(items.data(), items.size() * sizeof(T));
        else
            for (T& item : items) transfer(item);
    }
    template <class T>
    void transfer(Deque<T>& items) {
        items.resize(count(items.size()));
        for (T& item : items) transfer(item);
    }
    template <class T>
    void transfer(std::optional<T>& item) {
        if (!pass(item.has_value())) return item.reset();
        if (!item) item = T();
        transfer(*item);
    }
    template <class A, class B>
    void transfer(std::pair<A, B>& pair) {
        transfer(pair.first);
        transfer(pair.second);
    }
    template <class Key, class T>
    void transfer(OrderedMap<Key, T>& items) {
        const size_t size = count(items.size());
        if (is_loading()) items.clear();
        auto next = items.begin();
        for (size_t i = 0; i < size; ++i) transfer(items[pass(is_loading() ? Key{} : (next++)->first)]);
    }

    Vector<std::byte>* saved_ = nullptr;
    std::span<const std::byte> unread_;
};

} // namespace ooze
