#pragma once

#include <cstring>
#include <string>

#include "core/tagged_value.h"

namespace ooze {

/// A tagged value in a form that can be edited. Loading a snapshot of the present version needs none.
struct ValueTree {
    /// Appends a field. References to the earlier fields are then no longer valid.
    ValueTree& add(std::string_view field, ValueType field_type);
    template <class T>
    void add_number(std::string_view field, ValueType field_type, T value) {
        add(field, field_type).push(value);
    }
    /// Refuses the snapshot if there is no such field.
    ValueTree& operator[](std::string_view field);

    /// These three take a T that matches `type`.
    template <class T>
    T get(size_t index = 0) const {
        expect_consistent((index + 1) * sizeof(T) <= bytes.size());
        T value;
        std::memcpy(&value, &bytes[index * sizeof(T)], sizeof value);
        return value;
    }
    template <class T>
    void push(T value) {
        const auto more = std::as_bytes(std::span(&value, 1));
        bytes.insert(bytes.end(), more.begin(), more.end());
    }
    template <class T>
    void set(T value) {
        bytes.clear();
        push(value);
    }

    /// Writes the children, as the content of an object.
    void write_children(TaggedWriter& writer) const;

    std::string name;
    ValueType type = ValueType::kObject;
    Vector<std::byte> bytes{};    ///< of numbers
    Vector<ValueTree> children{}; ///< of any other type
};

} // namespace ooze
