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
template <> inline constexpr VariantType kTypeOf<GodotAabb> = GDEXTENSION_VARIANT_TYPE_AABB;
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

class Variant;

/// The name of a class, method or property. Godot's StringName is made once, and cached by the text's address.
class StringName {
public:
    consteval StringName(const char* literal) : text_(literal) {}
    static StringName of(const std::string& text);

    const char* text() const { return text_; }
    GDExtensionStringNamePtr handle() const;
    /// As an argument, this saves Godot from converting a string.
    Variant variant() const;
    bool is(GDExtensionConstStringNamePtr other) const;

private:
    StringName() = default;
    const char* text_ = nullptr;
};

using Arguments = std::span<const Variant>;

struct PropertyAssignment;

/// Godot's Variant. Any operation that Godot refuses throws a GodotError.
class Variant {
public:
    Variant() = default;
    Variant(const Variant& other) { api.variant_new_copy(this, &other); }
    Variant(Variant&& other) noexcept { std::swap(bits_, other.bits_); }
    Variant& operator=(Variant other) noexcept {
        std::swap(bits_, other.bits_);
        return *this;
    }
    ~Variant();

    template <class T>
    requires(kTypeOf<T> != GDEXTENSION_VARIANT_TYPE_NIL || std::is_arithmetic_v<T> || std::is_enum_v<T>)
        Variant(const T& plain) {
        const auto stored = Stored<T>(plain);
        read_native(kTypeOf<Stored<T>>, &stored);
    }
    Variant(const char* text);
    Variant(const std::string& text) : Variant(text.c_str()) {}

    static Variant from(VariantType type, const void* native);
    /// Constructs a value of `type` from `arguments`, or the type's default if there are none.
    static Variant make(VariantType type, std::initializer_list<Variant> arguments = {});
    static Variant array(std::initializer_list<Variant> items = {});
    static Variant dictionary(std::initializer_list<std::pair<const char*, Variant>> items);
    static Variant callable(std::function<void(Arguments)> function);
    static Variant bytes(const void* data, size_t size) { return packed(kPackedTypeOf<uint8_t>, data, size, 1); }
    template <class T>
    static Variant packed(const std::vector<T>& items) {
        return packed(kPackedTypeOf<T>, items.data(), items.size(), sizeof(T));
    }

    static Variant singleton(StringName name);
    /// Null once the object has been freed.
    static Variant object(ObjectId id);
    /// A new object of a class, with these properties set.
    static Variant create(StringName type, std::initializer_list<PropertyAssignment> properties = {});

    VariantType type() const { return api.variant_get_type(this); }
    /// The instance id of an object, or zero for any other type.
    ObjectId id() const;
    bool is_null() const;
    bool is_a(StringName type) const;
    uint32_t hash() const { return uint32_t(api.variant_hash(this)); }
    std::string text() const;

    template <class T>
    T as() const {
        Stored<T> stored;
        write_native(kTypeOf<Stored<T>>, &stored);
        return T(stored);
    }
    bool is_true() const { return as<bool>(); }
    int integer() const { return as<int>(); }
    float number() const { return as<float>(); }
    /// The RID itself, or a resource's RID. Null gives an empty RID.
    Rid rid() const;
    /// The elements of a packed array, valid while this Variant lives. Empty for null.
    template <class T>
    std::span<const T> span() const& {
        const auto [first, count] = elements(kPackedTypeOf<T>);
        return {static_cast<const T*>(first), count};
    }
    template <class T>
    std::span<const T> span() const&& = delete;
    /// Replaces the first bytes of a byte array, which must have that many.
    void overwrite(const void* data, size_t size);
    /// A dictionary's value for a key.
    Variant at(const Variant& key) const { return call("get", key); }
    /// Copies the elements of any kind of array.
    std::vector<Variant> items() const;

    Variant get(StringName property) const;
    void set(StringName property, const Variant& value) const;
    template <class... Given>
    Variant call(StringName method, const Given&... given) const {
        const std::array<Variant, sizeof...(Given)> arguments = {Variant(given)...};
        return call_with(method, arguments);
    }
    Variant call_with(StringName method, Arguments arguments) const;

private:
    template <class T>
    using Stored = std::conditional_t<std::is_floating_point_v<T>, double,
                                      std::conditional_t<kTypeOf<T> == GDEXTENSION_VARIANT_TYPE_NIL, int64_t, T>>;

    static Variant packed(VariantType type, const void* data, size_t count, size_t element_size);
    void read_native(VariantType type, const void* native);
    void write_native(VariantType type, void* native) const;
    std::pair<const void*, size_t> elements(VariantType type) const;
    void* handle() const { return const_cast<Variant*>(this); }

    std::array<uint64_t, 3> bits_{}; ///< all zero is null
};

struct PropertyAssignment {
    StringName property;
    Variant value;
};

/// Connects a function to a signal for the lifetime of this object.
class SignalConnection {
public:
    SignalConnection(const Variant& object, const char* signal, std::function<void(Arguments)> function,
                     bool is_deferred = false);
    SignalConnection(const SignalConnection&) = delete;
    SignalConnection& operator=(const SignalConnection&) = delete;
    ~SignalConnection();

private:
    ObjectId object_;
    const char* signal_;
    Variant callable_;
    std::shared_ptr<bool> is_alive_ = std::make_shared<bool>(true); ///< checked by pending deferred calls
};

/// Owns a RID that a server created, and frees the RID on destruction.
class OwnedRid {
public:
    OwnedRid() = default;
    OwnedRid(const Variant& server, const Variant& made) : server_(server), rid_(made.rid()) {}
    OwnedRid(OwnedRid&& other) noexcept { *this = std::move(other); }
    OwnedRid& operator=(OwnedRid&& other) noexcept;
    ~OwnedRid();

    Rid operator*() const { return rid_; }

private:
    Variant server_;
    Rid rid_;
};

const Variant& rendering_server();
const Variant& physics_server();
const Variant& physics_server_2d();
bool is_editor();
Variant project_setting(StringName name);

} // namespace godot
