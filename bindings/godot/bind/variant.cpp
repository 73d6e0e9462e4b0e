#include "bind/variant.h"

#include <cstring>
#include <mutex>
#include <set>

namespace godot {
namespace {

constexpr VariantType kObjectType = GDEXTENSION_VARIANT_TYPE_OBJECT, kStringType = GDEXTENSION_VARIANT_TYPE_STRING;
constexpr size_t kMaxArguments = 12;

using Pointers = std::array<GDExtensionConstVariantPtr, kMaxArguments>;

Pointers pointers_to(Arguments arguments) {
    Pointers pointers;
    for (size_t i = 0; i < arguments.size(); ++i) pointers.at(i) = &arguments[i];
    return pointers;
}

/// Asking for write access may first copy a shared packed array.
void* first_element(VariantType type, void* variant, bool to_write) {
    void* array = api.variant_get_ptr_internal_getter(type)(variant);
    const auto pick = [&](auto writable, auto readable) -> void* {
        return to_write ? writable(array, 0) : const_cast<void*>(static_cast<const void*>(readable(array, 0)));
    };
    switch (type) {
        case kPackedTypeOf<uint8_t>:
            return pick(api.packed_byte_array_operator_index, api.packed_byte_array_operator_index_const);
        case kPackedTypeOf<int32_t>:
            return pick(api.packed_int32_array_operator_index, api.packed_int32_array_operator_index_const);
        case kPackedTypeOf<float>:
            return pick(api.packed_float32_array_operator_index, api.packed_float32_array_operator_index_const);
        case kPackedTypeOf<vec2>:
            return pick(api.packed_vector2_array_operator_index, api.packed_vector2_array_operator_index_const);
        case kPackedTypeOf<vec3>:
            return pick(api.packed_vector3_array_operator_index, api.packed_vector3_array_operator_index_const);
        default: return pick(api.packed_color_array_operator_index, api.packed_color_array_operator_index_const);
    }
}

} // namespace

StringName StringName::of(const std::string& text) {
    // Never freed, since Godot keeps the address of a static name's text.
    static auto& kept = *new std::set<std::string>;
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    StringName name;
    name.text_ = kept.insert(text).first->c_str();
    return name;
}

GDExtensionStringNamePtr StringName::handle() const {
    // Never freed, since Godot may call in after a thread's objects have been destroyed.
    // An open-addressed table, since this is called for every call into Godot. The plugin has about a thousand names.
    constexpr int kBits = 13;
    thread_local auto& made = *new std::array<std::pair<const char*, void*>, 1 << kBits>{};
    size_t slot = uint64_t(reinterpret_cast<uintptr_t>(text_)) * 0x9e3779b97f4a7c15 >> (64 - kBits);
    while (made[slot].first != text_ && made[slot].first != nullptr) slot = (slot + 1) % made.size();
    made[slot].first = text_;
    void*& name = made[slot].second;
    if (name == nullptr) api.string_name_new_with_latin1_chars(&name, text_, 1);
    return &name;
}

Variant StringName::variant() const { return Variant::from(GDEXTENSION_VARIANT_TYPE_STRING_NAME, handle()); }

bool StringName::is(GDExtensionConstStringNamePtr other) const {
    return std::memcmp(handle(), other, sizeof(void*)) == 0;
}

Variant::~Variant() {
    if (bits_[0] != 0) api.variant_destroy(this);
}

Variant::Variant(const char* text) {
    void* string = nullptr;
    api.string_new_with_utf8_chars(&string, text);
    read_native(kStringType, &string);
    api.variant_get_ptr_destructor(kStringType)(&string);
}

void Variant::read_native(VariantType type, const void* native) {
    api.get_variant_from_type_constructor(type)(this, const_cast<void*>(native));
}

void Variant::write_native(VariantType wanted, void* native) const {
    if (type() != wanted) return make(wanted, {*this}).write_native(wanted, native);
    api.get_variant_to_type_constructor(wanted)(native, handle());
}

Variant Variant::from(VariantType type, const void* native) {
    Variant made;
    made.read_native(type, native);
    return made;
}

Variant Variant::make(VariantType type, std::initializer_list<Variant> arguments) {
    Variant made;
    GDExtensionCallError error{};
    api.variant_construct(type, &made, pointers_to(arguments).data(), int(arguments.size()), &error);
    if (error.error != GDEXTENSION_CALL_OK) throw GodotError(arguments.begin()->text() + " has the wrong type");
    return made;
}

Variant Variant::array(std::initializer_list<Variant> items) {
    Variant made = make(GDEXTENSION_VARIANT_TYPE_ARRAY);
    for (const Variant& item : items) made.call("push_back", item);
    return made;
}

Variant Variant::dictionary(std::initializer_list<std::pair<const char*, Variant>> items) {
    Variant made = make(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
    for (const auto& [key, value] : items) made.call("set", key, value);
    return made;
}

Variant Variant::callable(std::function<void(Arguments)> function) {
    using Function = decltype(function);
    GDExtensionCallableCustomInfo2 info = {
        .callable_userdata = new Function(std::move(function)),
        .token = api.library,
        .call_func =
            [](void* called, const GDExtensionConstVariantPtr* given, GDExtensionInt count, GDExtensionVariantPtr,
               GDExtensionCallError* error) {
                error->error = GDEXTENSION_CALL_OK;
                guarded([&] {
                    std::vector<Variant> arguments;
                    for (const void* each : std::span(given, count))
                        arguments.push_back(*static_cast<const Variant*>(each));
                    (*static_cast<Function*>(called))(arguments);
                });
            },
        .free_func = [](void* called) { delete static_cast<Function*>(called); }};
    std::array<uint64_t, 2> native{};
    api.callable_custom_create2(&native, &info);
    Variant made = from(GDEXTENSION_VARIANT_TYPE_CALLABLE, &native);
    api.variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_CALLABLE)(&native);
    return made;
}

Variant Variant::packed(VariantType type, const void* data, size_t count, size_t element_size) {
    Variant made = make(type);
    if (count == 0) return made;
    if (made.call("resize", count).integer() != 0) throw GodotError("Godot has run out of memory");
    std::memcpy(first_element(type, &made, true), data, count * element_size);
    return made;
}

void Variant::overwrite(const void* data, size_t size) {
    std::memcpy(first_element(kPackedTypeOf<uint8_t>, this, true), data, size);
}

std::pair<const void*, size_t> Variant::elements(VariantType wanted) const {
    if (is_null()) return {};
    if (type() != wanted) throw GodotError("an array has the wrong type");
    const auto count = call("size").as<size_t>();
    return {count > 0 ? first_element(wanted, handle(), false) : nullptr, count};
}

std::vector<Variant> Variant::items() const {
    std::vector<Variant> all(call("size").as<size_t>());
    GDExtensionBool is_valid = 0, is_outside = 0;
    for (size_t i = 0; i < all.size(); ++i) api.variant_get_indexed(this, int64_t(i), &all[i], &is_valid, &is_outside);
    return all;
}

Variant Variant::singleton(StringName name) {
    void* found = api.global_get_singleton(name.handle());
    return from(kObjectType, &found);
}

Variant Variant::object(ObjectId id) {
    void* found = id != 0 ? api.object_get_instance_from_id(id) : nullptr;
    return found != nullptr ? from(kObjectType, &found) : Variant();
}

Variant Variant::create(StringName type, std::initializer_list<PropertyAssignment> properties) {
    Variant made = singleton("ClassDB").call("instantiate", type.text());
    for (const auto& [property, value] : properties) made.set(property, value);
    return made;
}

ObjectId Variant::id() const { return type() == kObjectType ? api.variant_get_object_instance_id(this) : 0; }

bool Variant::is_null() const {
    if (type() != kObjectType) return type() == GDEXTENSION_VARIANT_TYPE_NIL;
    return id() == 0 || api.object_get_instance_from_id(id()) == nullptr;
}

bool Variant::is_a(StringName wanted) const {
    return type() == kObjectType && !is_null() && call("is_class", wanted.variant()).is_true();
}

std::string Variant::text() const {
    void* string = nullptr;
    api.variant_stringify(this, &string);
    std::string made(api.string_to_utf8_chars(&string, nullptr, 0), ' ');
    api.string_to_utf8_chars(&string, made.data(), int64_t(made.size()));
    api.variant_get_ptr_destructor(kStringType)(&string);
    return made;
}

Rid Variant::rid() const {
    if (type() == kTypeOf<Rid>) return as<Rid>();
    return is_null() ? Rid() : call("get_rid").as<Rid>();
}

Variant Variant::get(StringName property) const {
    Variant found;
    GDExtensionBool is_valid = 0;
    api.variant_get_named(this, property.handle(), &found, &is_valid);
    if (is_valid == 0) throw GodotError(text() + " has no " + property.text());
    return found;
}

void Variant::set(StringName property, const Variant& value) const {
    GDExtensionBool is_valid = 0;
    api.variant_set_named(handle(), property.handle(), &value, &is_valid);
    if (is_valid == 0)
        throw GodotError(text() + " does not accept " + value.text() + " for the property " + property.text());
}

Variant Variant::call_with(StringName method, Arguments arguments) const {
    Variant result;
    GDExtensionCallError error{};
    api.variant_call(handle(), method.handle(), pointers_to(arguments).data(), int64_t(arguments.size()), &result,
                     &error);
    if (error.error != GDEXTENSION_CALL_OK)
        throw GodotError(text() + " does not accept this call of the method " + method.text());
    return result;
}

SignalConnection::SignalConnection(const Variant& object, const char* signal, std::function<void(Arguments)> function,
                                   bool is_deferred)
    : object_(object.id()), signal_(signal) {
    callable_ = Variant::callable([is_alive = is_alive_, function = std::move(function)](Arguments arguments) {
        if (*is_alive) function(arguments);
    });
    object.call("connect", signal, callable_, int(is_deferred));
}

SignalConnection::~SignalConnection() {
    *is_alive_ = false;
    guarded([&] {
        if (const Variant object = Variant::object(object_); !object.is_null())
            object.call("disconnect", signal_, callable_);
    });
}

OwnedRid& OwnedRid::operator=(OwnedRid&& other) noexcept {
    std::swap(server_, other.server_);
    std::swap(rid_, other.rid_);
    return *this;
}

OwnedRid::~OwnedRid() {
    if (rid_) guarded([&] { server_.call("free_rid", rid_); });
}

// These are never freed, since Godot's interface is gone by the time that static objects are destroyed.
const Variant& rendering_server() {
    static const auto& server = *new Variant(Variant::singleton("RenderingServer"));
    return server;
}

const Variant& physics_server() {
    static const auto& server = *new Variant(Variant::singleton("PhysicsServer3D"));
    return server;
}

const Variant& physics_server_2d() {
    static const auto& server = *new Variant(Variant::singleton("PhysicsServer2D"));
    return server;
}

bool is_editor() {
    static const bool is_editor_hint = Variant::singleton("Engine").call("is_editor_hint").is_true();
    return is_editor_hint;
}

Variant project_setting(StringName name) {
    static const auto& settings = *new Variant(Variant::singleton("ProjectSettings"));
    return settings.call("get_setting_with_override", name.variant());
}

} // namespace godot
