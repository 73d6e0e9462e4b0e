#pragma once

#include <array>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "bind/interface.h"
#include "bind/types.h"

namespace godot {

using VariantType = GDExtensionVariantType;

// clang-format off
template <class T> constexpr VariantType kTypeOf = GDEXTENSION_VARIANT_TYPE_NIL;
template <> inline constexpr VariantType kTypeOf<bool> = GDEXTENSION_VARIANT_TYPE_BOOL;
template <> inline constexpr VariantType kTypeOf<int64_t> = GDEXTENSION_VARIANT_TYPE_INT;
template <> inline constexpr VariantType kTypeOf<double> = GDEXTENSION_VARIANT_TYPE_FLOAT;
template <> inline constexpr VariantType kTypeOf<vec2> = GDEXTENSION_VARIANT_TYPE_VECTOR2;
template <> inline constexpr VariantType kTypeOf<ivec2> = GDEXTENSION_VARIANT_TYPE_VECTOR2I;
template <> inline constexpr VariantType kTypeOf<vec3> = GDEXTENSION_VARIANT_TYPE_VECTOR3;
template <> inline constexpr VariantType kTypeOf<ivec3> = GDEXTENSION_VARIANT_TYPE_VECTOR3I;
template <> inline constexpr VariantType kTypeOf<vec4> = GDEXTENSION_VARIANT_TYPE_VECTOR4;
template <> inline constexpr VariantType kTypeOf<mat4> = GDEXTENSION_VARIANT_TYPE_PROJECTION;
template <> inline constexpr VariantType kTypeOf<Aabb> = GDEXTENSION_VARIANT_TYPE_AABB;
template <> inline constexpr VariantType kTypeOf<Basis> = GDEXTENSION_VARIANT_TYPE_BASIS;
template <> inline constexpr VariantType kTypeOf<Color> = GDEXTENSION_VARIANT_TYPE_COLOR;
template <> inline constexpr VariantType kTypeOf<Plane> = GDEXTENSION_VARIANT_TYPE_PLANE;
template <> inline constexpr VariantType kTypeOf<Quaternion> = GDEXTENSION_VARIANT_TYPE_QUATERNION;
template <> inline constexpr VariantType kTypeOf<Rect2> = GDEXTENSION_VARIANT_TYPE_RECT2;
template <> inline constexpr VariantType kTypeOf<Rid> = GDEXTENSION_VARIANT_TYPE_RID;
template <> inline constexpr VariantType kTypeOf<Transform2D> = GDEXTENSION_VARIANT_TYPE_TRANSFORM2D;
template <> inline constexpr VariantType kTypeOf<Transform3D> = GDEXTENSION_VARIANT_TYPE_TRANSFORM3D;

template <class T> constexpr VariantType kPackedTypeOf = GDEXTENSION_VARIANT_TYPE_NIL;
template <> inline constexpr VariantType kPackedTypeOf<uint8_t> = GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY;
template <> inline constexpr VariantType kPackedTypeOf<int32_t> = GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY;
template <> inline constexpr VariantType kPackedTypeOf<float> = GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY;
template <> inline constexpr VariantType kPackedTypeOf<vec2> = GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR2_ARRAY;
template <> inline constexpr VariantType kPackedTypeOf<vec3> = GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY;
template <> inline constexpr VariantType kPackedTypeOf<Color> = GDEXTENSION_VARIANT_TYPE_PACKED_COLOR_ARRAY;
// clang-format on

/// The name of a class, a method or a property. Its StringName is made once, and found again by the text's address.
class Name {
public:
    consteval Name(const char* literal) : text_(literal) {}
    static Name of(const std::string& text);

    const char* text() const { return text_; }
    GDExtensionStringNamePtr handle() const;
    bool is(GDExtensionConstStringNamePtr other) const;

private:
    Name() = default;
    const char* text_ = nullptr;
};

class Value;
using Arguments = std::span<const Value>;

struct Assignment;

/// A Variant. Whatever Godot refuses throws a Failure.
class Value {
public:
    Value() = default;
    Value(const Value& other) { api.variant_new_copy(this, &other); }
    Value(Value&& other) noexcept { std::swap(bits_, other.bits_); }
    Value& operator=(Value other) noexcept {
        std::swap(bits_, other.bits_);
        return *this;
    }
    ~Value();

    template <class T>
    requires(kTypeOf<T> != GDEXTENSION_VARIANT_TYPE_NIL || std::is_arithmetic_v<T> || std::is_enum_v<T>)
        Value(const T& plain) {
        const auto stored = Stored<T>(plain);
        take(kTypeOf<Stored<T>>, &stored);
    }
    Value(const char* text);
    Value(const std::string& text) : Value(text.c_str()) {}

    static Value from(VariantType type, const void* native);
    /// The default of a type, or with arguments, what its constructor makes of them.
    static Value make(VariantType type, std::initializer_list<Value> arguments = {});
    static Value array(std::initializer_list<Value> items = {});
    static Value dictionary(std::initializer_list<std::pair<const char*, Value>> items);
    static Value callable(std::function<void(Arguments)> function);
    static Value bytes(const void* data, size_t size) { return packed(kPackedTypeOf<uint8_t>, data, size, 1); }
    template <class T>
    static Value packed(const std::vector<T>& items) {
        return packed(kPackedTypeOf<T>, items.data(), items.size(), sizeof(T));
    }

    static Value singleton(Name name);
    /// Null once the object has been freed.
    static Value object(ObjectId id);
    /// A new object of a class, with these properties set.
    static Value create(Name type, std::initializer_list<Assignment> properties = {});

    VariantType type() const { return api.variant_get_type(this); }
    /// Zero unless it is an object.
    ObjectId id() const;
    bool is_null() const;
    bool is_a(Name type) const;
    uint32_t hash() const { return uint32_t(api.variant_hash(this)); }
    std::string text() const;

    template <class T>
    T as() const {
        Stored<T> stored;
        give(kTypeOf<Stored<T>>, &stored);
        return T(stored);
    }
    bool is_true() const { return as<bool>(); }
    int integer() const { return as<int>(); }
    float number() const { return as<float>(); }
    /// Of a resource too. Null gives none.
    Rid rid() const;
    /// Empty for null. It lasts as long as this value.
    template <class T>
    std::span<const T> span() const& {
        const auto [first, count] = elements(kPackedTypeOf<T>);
        return {static_cast<const T*>(first), count};
    }
    template <class T>
    std::span<const T> span() const&& = delete;
    /// Of any kind of array.
    std::vector<Value> items() const;

    Value get(Name property) const;
    void set(Name property, const Value& value) const;
    template <class... Given>
    Value call(Name method, const Given&... given) const {
        const std::array<Value, sizeof...(Given)> arguments = {Value(given)...};
        return call_with(method, arguments);
    }
    Value call_with(Name method, Arguments arguments) const;

private:
    template <class T>
    using Stored = std::conditional_t<std::is_floating_point_v<T>, double,
                                      std::conditional_t<kTypeOf<T> == GDEXTENSION_VARIANT_TYPE_NIL, int64_t, T>>;

    static Value packed(VariantType type, const void* data, size_t count, size_t size_of_each);
    void take(VariantType type, const void* native);
    void give(VariantType type, void* native) const;
    std::pair<const void*, size_t> elements(VariantType type) const;
    void* handle() const { return const_cast<Value*>(this); }

    std::array<uint64_t, 3> bits_{}; ///< all zero is null
};

struct Assignment {
    Name property;
    Value value;
};

/// Calls a function at a signal for as long as this lasts.
class Connection {
public:
    Connection(const Value& object, const char* signal, std::function<void(Arguments)> function,
               bool is_deferred = false);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

private:
    ObjectId object_;
    const char* signal_;
    Value callable_;
    std::shared_ptr<bool> is_alive_ = std::make_shared<bool>(true); ///< for a deferred call that is on its way
};

/// What a server has made, and is told to free when this ends.
class Owned {
public:
    Owned() = default;
    Owned(const Value& server, const Value& made) : server_(server), rid_(made.rid()) {}
    Owned(Owned&& other) noexcept { *this = std::move(other); }
    Owned& operator=(Owned&& other) noexcept;
    ~Owned();

    Rid operator*() const { return rid_; }

private:
    Value server_;
    Rid rid_;
};

inline Value rendering_server() { return Value::singleton("RenderingServer"); }
inline Value physics_server() { return Value::singleton("PhysicsServer3D"); }
inline bool is_editor() { return Value::singleton("Engine").call("is_editor_hint").is_true(); }
Value project_setting(const std::string& name);

} // namespace godot
