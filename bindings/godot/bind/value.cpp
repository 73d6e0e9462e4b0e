#include "bind/value.h"

#include <cstring>
#include <mutex>
#include <set>
#include <unordered_map>

namespace godot {
namespace {

constexpr VariantType kObjectType = GDEXTENSION_VARIANT_TYPE_OBJECT, kStringType = GDEXTENSION_VARIANT_TYPE_STRING;
constexpr size_t kMostArguments = 12;

using Pointers = std::array<GDExtensionConstVariantPtr, kMostArguments>;

Pointers pointers_to(Arguments arguments) {
    Pointers pointers;
    for (size_t i = 0; i < arguments.size(); ++i) pointers.at(i) = &arguments[i];
    return pointers;
}

/// Writing may first copy a packed array that is shared.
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

Name Name::of(const std::string& text) {
    // Never freed, since Godot keeps the address of a static name's text.
    static auto& kept = *new std::set<std::string>;
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    Name name;
    name.text_ = kept.insert(text).first->c_str();
    return name;
}

GDExtensionStringNamePtr Name::handle() const {
    // Never freed, since Godot may call in after a thread's objects have been destroyed.
    thread_local auto& made = *new std::unordered_map<const char*, void*>;
    void*& name = made[text_];
    if (name == nullptr) api.string_name_new_with_latin1_chars(&name, text_, 1);
    return &name;
}

bool Name::is(GDExtensionConstStringNamePtr other) const { return std::memcmp(handle(), other, sizeof(void*)) == 0; }

Value::~Value() {
    if (bits_[0] != 0) api.variant_destroy(this);
}

Value::Value(const char* text) {
    void* string = nullptr;
    api.string_new_with_utf8_chars(&string, text);
    take(kStringType, &string);
    api.variant_get_ptr_destructor(kStringType)(&string);
}

void Value::take(VariantType type, const void* native) {
    api.get_variant_from_type_constructor(type)(this, const_cast<void*>(native));
}

void Value::give(VariantType wanted, void* native) const {
    if (type() != wanted) return make(wanted, {*this}).give(wanted, native);
    api.get_variant_to_type_constructor(wanted)(native, handle());
}

Value Value::from(VariantType type, const void* native) {
    Value made;
    made.take(type, native);
    return made;
}

Value Value::make(VariantType type, std::initializer_list<Value> arguments) {
    Value made;
    GDExtensionCallError error{};
    api.variant_construct(type, &made, pointers_to(arguments).data(), int(arguments.size()), &error);
    if (error.error != GDEXTENSION_CALL_OK) throw Failure(arguments.begin()->text() + " has the wrong type");
    return made;
}

Value Value::array(std::initializer_list<Value> items) {
    Value made = make(GDEXTENSION_VARIANT_TYPE_ARRAY);
    for (const Value& item : items) made.call("push_back", item);
    return made;
}

Value Value::dictionary(std::initializer_list<std::pair<const char*, Value>> items) {
    Value made = make(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
    for (const auto& [key, value] : items) made.call("set", key, value);
    return made;
}

Value Value::callable(std::function<void(Arguments)> function) {
    using Function = decltype(function);
    GDExtensionCallableCustomInfo2 info = {
        .callable_userdata = new Function(std::move(function)),
        .token = api.library,
        .call_func =
            [](void* called, const GDExtensionConstVariantPtr* given, GDExtensionInt count, GDExtensionVariantPtr,
               GDExtensionCallError* error) {
                error->error = GDEXTENSION_CALL_OK;
                guarded([&] {
                    std::vector<Value> arguments;
                    for (const void* each : std::span(given, count))
                        arguments.push_back(*static_cast<const Value*>(each));
                    (*static_cast<Function*>(called))(arguments);
                });
            },
        .free_func = [](void* called) { delete static_cast<Function*>(called); }};
    std::array<uint64_t, 2> native{};
    api.callable_custom_create2(&native, &info);
    Value made = from(GDEXTENSION_VARIANT_TYPE_CALLABLE, &native);
    api.variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_CALLABLE)(&native);
    return made;
}

Value Value::packed(VariantType type, const void* data, size_t count, size_t size_of_each) {
    Value made = make(type);
    if (count == 0) return made;
    if (made.call("resize", count).integer() != 0) throw Failure("Godot has run out of memory");
    std::memcpy(first_element(type, &made, true), data, count * size_of_each);
    return made;
}

std::pair<const void*, size_t> Value::elements(VariantType wanted) const {
    if (is_null()) return {};
    if (type() != wanted) throw Failure("an array has the wrong type");
    const auto count = call("size").as<size_t>();
    return {count > 0 ? first_element(wanted, handle(), false) : nullptr, count};
}

std::vector<Value> Value::items() const {
    std::vector<Value> all(call("size").as<size_t>());
    GDExtensionBool is_valid = 0, is_outside = 0;
    for (size_t i = 0; i < all.size(); ++i) api.variant_get_indexed(this, int64_t(i), &all[i], &is_valid, &is_outside);
    return all;
}

Value Value::singleton(Name name) {
    void* found = api.global_get_singleton(name.handle());
    return from(kObjectType, &found);
}

Value Value::object(ObjectId id) {
    void* found = id != 0 ? api.object_get_instance_from_id(id) : nullptr;
    return found != nullptr ? from(kObjectType, &found) : Value();
}

Value Value::create(Name type, std::initializer_list<Assignment> properties) {
    Value made = singleton("ClassDB").call("instantiate", type.text());
    for (const auto& [property, value] : properties) made.set(property, value);
    return made;
}

ObjectId Value::id() const { return type() == kObjectType ? api.variant_get_object_instance_id(this) : 0; }

bool Value::is_null() const {
    if (type() != kObjectType) return type() == GDEXTENSION_VARIANT_TYPE_NIL;
    return id() == 0 || api.object_get_instance_from_id(id()) == nullptr;
}

bool Value::is_a(Name wanted) const {
    return type() == kObjectType && !is_null() &&
           call("is_class", from(GDEXTENSION_VARIANT_TYPE_STRING_NAME, wanted.handle())).is_true();
}

std::string Value::text() const {
    void* string = nullptr;
    api.variant_stringify(this, &string);
    std::string made(api.string_to_utf8_chars(&string, nullptr, 0), ' ');
    api.string_to_utf8_chars(&string, made.data(), int64_t(made.size()));
    api.variant_get_ptr_destructor(kStringType)(&string);
    return made;
}

Rid Value::rid() const {
    if (type() == kTypeOf<Rid>) return as<Rid>();
    return is_null() ? Rid() : call("get_rid").as<Rid>();
}

Value Value::get(Name property) const {
    Value found;
    GDExtensionBool is_valid = 0;
    api.variant_get_named(this, property.handle(), &found, &is_valid);
    if (is_valid == 0) throw Failure(text() + " has no " + property.text());
    return found;
}

void Value::set(Name property, const Value& value) const {
    GDExtensionBool is_valid = 0;
    api.variant_set_named(handle(), property.handle(), &value, &is_valid);
    if (is_valid == 0) throw Failure(text() + " refuses " + value.text() + " for its " + property.text());
}

Value Value::call_with(Name method, Arguments arguments) const {
    Value result;
    GDExtensionCallError error{};
    api.variant_call(handle(), method.handle(), pointers_to(arguments).data(), int64_t(arguments.size()), &result,
                     &error);
    if (error.error != GDEXTENSION_CALL_OK) throw Failure(text() + " refuses a call of " + method.text());
    return result;
}

Connection::Connection(const Value& object, const char* signal, std::function<void(Arguments)> function,
                       bool is_deferred)
    : object_(object.id()), signal_(signal) {
    callable_ = Value::callable([is_alive = is_alive_, function = std::move(function)](Arguments arguments) {
        if (*is_alive) function(arguments);
    });
    object.call("connect", signal, callable_, int(is_deferred));
}

Connection::~Connection() {
    *is_alive_ = false;
    guarded([&] {
        if (const Value object = Value::object(object_); !object.is_null())
            object.call("disconnect", signal_, callable_);
    });
}

Owned& Owned::operator=(Owned&& other) noexcept {
    std::swap(server_, other.server_);
    std::swap(rid_, other.rid_);
    return *this;
}

Owned::~Owned() {
    if (rid_) guarded([&] { server_.call("free_rid", rid_); });
}

Value project_setting(const std::string& name) {
    return Value::singleton("ProjectSettings").call("get_setting_with_override", name);
}

} // namespace godot
