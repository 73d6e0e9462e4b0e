#include "bind/classes.h"

#include <algorithm>

namespace godot {
namespace {

constexpr VariantType kObject = GDEXTENSION_VARIANT_TYPE_OBJECT;

std::deque<Class> classes;

/// A String that lasts as long as this.
struct Text {
    Value value;
    void* handle() { return api.variant_get_ptr_internal_getter(GDEXTENSION_VARIANT_TYPE_STRING)(&value); }
};

void* name_handle(const std::string& text) { return Name::of(text).handle(); }

GDExtensionPropertyInfo info_of(const std::string& name, Type type, Text& hint_text, Hint hint = Hint::kNone) {
    constexpr uint32_t kStoredAndShown = 6;
    return {type.kind,      name_handle(name),  name_handle(type.kind == kObject ? type.name : ""),
            uint32_t(hint), hint_text.handle(), kStoredAndShown};
}

std::vector<GDExtensionPropertyInfo> infos_of(const std::vector<Parameter>& parameters, Text& empty) {
    std::vector<GDExtensionPropertyInfo> infos;
    infos.reserve(parameters.size());
    for (const Parameter& parameter : parameters) infos.push_back(info_of(parameter.name, parameter.type, empty));
    return infos;
}

/// An error is named for the method, and the caller gets the default of its result.
Value run(const Method& method, void* instance, std::vector<Value> arguments) {
    Instance& self = *static_cast<Instance*>(instance);
    const char* const type = self.type().name; // the method may free it
    try {
        for (size_t i = 0; i < arguments.size(); ++i) {
            const Parameter& wanted = method.parameters[i];
            if (wanted.type.kind != kObject && arguments[i].type() != wanted.type.kind)
                arguments[i] = Value::make(wanted.type.kind, {arguments[i]});
            if (wanted.type.kind == kObject && !arguments[i].is_null() &&
                !arguments[i].is_a(Name::of(wanted.type.name)))
                throw Failure(std::string(wanted.name) + " must be of the class " + wanted.type.name);
        }
        return method.run(self, arguments);
    } catch (const std::exception& failure) {
        report_error(type + ("." + method.name) + ": " + failure.what());
        return Value::make(method.result.kind);
    }
}

void call_with_variants(void* called, void* instance, const GDExtensionConstVariantPtr* given, GDExtensionInt count,
                        GDExtensionVariantPtr result, GDExtensionCallError* error) {
    const Method& method = *static_cast<const Method*>(called);
    const auto most = int(method.parameters.size());
    if (count > most || (count < most && !method.parameters[count].fallback)) {
        *error = {count > most ? GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS : GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS,
                  0, most};
        return;
    }
    error->error = GDEXTENSION_CALL_OK;
    std::vector<Value> arguments;
    arguments.reserve(most);
    for (int i = 0; i < most; ++i)
        arguments.push_back(i < count ? *static_cast<const Value*>(given[i]) : *method.parameters[i].fallback);
    *static_cast<Value*>(result) = run(method, instance, std::move(arguments));
}

/// `place` holds a value of that type already.
void assign_native(VariantType type, Value value, void* place) {
    if (type == kObject) {
        void* object = value.is_null() ? nullptr : api.object_get_instance_from_id(value.id());
        if (value.is_a("RefCounted")) return api.ref_set_object(place, object);
        *static_cast<void**>(place) = object;
    } else if (type != GDEXTENSION_VARIANT_TYPE_NIL) {
        if (const auto destroy = api.variant_get_ptr_destructor(type)) destroy(place);
        api.get_variant_to_type_constructor(type)(place, &value);
    }
}

/// How typed scripts call.
void call_with_natives(void* called, void* instance, const GDExtensionConstTypePtr* given, GDExtensionTypePtr result) {
    const Method& method = *static_cast<const Method*>(called);
    std::vector<Value> arguments;
    arguments.reserve(method.parameters.size());
    for (size_t i = 0; i < method.parameters.size(); ++i)
        arguments.push_back(given[i] != nullptr ? Value::from(method.parameters[i].type.kind, given[i]) : Value());
    assign_native(method.result.kind, run(method, instance, std::move(arguments)), result);
}

void register_method(const Class& type, Method& method) {
    Text empty{""};
    GDExtensionPropertyInfo result = info_of("", method.result, empty);
    std::vector<GDExtensionPropertyInfo> parameters = infos_of(method.parameters, empty);
    std::vector metadata(parameters.size(), GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE);
    std::vector<GDExtensionVariantPtr> fallbacks;
    for (Parameter& parameter : method.parameters) {
        if (parameter.fallback) fallbacks.push_back(&*parameter.fallback);
    }
    const GDExtensionClassMethodInfo info = {.name = name_handle(method.name),
                                             .method_userdata = &method,
                                             .call_func = call_with_variants,
                                             .ptrcall_func = call_with_natives,
                                             .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
                                             .has_return_value = method.result.kind != kNothing.kind,
                                             .return_value_info = &result,
                                             .argument_count = uint32_t(parameters.size()),
                                             .arguments_info = parameters.data(),
                                             .arguments_metadata = metadata.data(),
                                             .default_argument_count = uint32_t(fallbacks.size()),
                                             .default_arguments = fallbacks.data()};
    api.classdb_register_extension_class_method(api.library, name_handle(type.name), &info);
}

GDExtensionObjectPtr create_instance(void* declared, GDExtensionBool notifies) {
    const Class& type = *static_cast<const Class*>(declared);
    GDExtensionObjectPtr object = api.classdb_construct_object2(name_handle(type.native));
    Instance* instance = type.make().release();
    instance->attach(type, object);
    api.object_set_instance(object, name_handle(type.name), instance);
    // A Value of a counted object that nobody holds yet would free it. None of those needs the notification.
    const bool is_counted = instance->id() >> 63 != 0;
    if (notifies != 0 && !is_counted) guarded([&] { instance->self().call("notification", kPostInitialize); });
    return object;
}

GDExtensionClassCallVirtual find_virtual(void* /*declared*/, GDExtensionConstStringNamePtr name, uint32_t /*hash*/) {
    if (Name("_get_configuration_warnings").is(name)) {
        return [](void* instance, const GDExtensionConstTypePtr*, GDExtensionTypePtr result) {
            guarded([&] {
                const Value lines = Value::make(GDEXTENSION_VARIANT_TYPE_PACKED_STRING_ARRAY);
                for (const std::string& line : static_cast<Instance*>(instance)->warnings()) lines.call("append", line);
                assign_native(lines.type(), lines, result);
            });
        };
    }
    if (Name("_render_callback").is(name)) {
        return [](void* instance, const GDExtensionConstTypePtr* given, GDExtensionTypePtr) {
            guarded([&] { static_cast<Instance*>(instance)->render(Value::from(kObject, given[1])); });
        };
    }
    return nullptr;
}

void register_properties(const Class& type) {
    std::string group;
    for (const Property& property : type.properties) {
        if (property.group != group) {
            // A group's name is left out of the labels of its properties.
            std::string prefix = (group = property.group) + "_";
            std::ranges::transform(prefix, prefix.begin(), [](unsigned char c) { return char(std::tolower(c)); });
            api.classdb_register_extension_class_property_group(
                api.library, name_handle(type.name), Text{group}.handle(),
                Text{property.name.starts_with(prefix) ? prefix : ""}.handle());
        }
        Text hint{property.hint_text};
        const GDExtensionPropertyInfo info = info_of(property.name, property.type, hint, property.hint);
        api.classdb_register_extension_class_property(api.library, name_handle(type.name), &info,
                                                      name_handle("set_" + property.name),
                                                      name_handle("get_" + property.name));
    }
}

} // namespace

void Class::add(Property property) {
    const size_t index = properties.size();
    methods.push_back({"get_" + property.name, {}, property.type, "", [index](Instance& instance, Arguments) {
                           return instance.value(index);
                       }});
    methods.push_back({"set_" + property.name,
                       {{"value", property.type}},
                       kNothing,
                       "",
                       [index](Instance& instance, Arguments given) {
                           instance.assign(index, given[0]);
                           return Value();
                       }});
    property.group = group;
    properties.push_back(std::move(property));
}

void Class::add_object(const char* property, const char* type, const char* text, Hint hint) {
    add({property, object_of(type), {}, text, hint, type});
}

void register_class(Class declared) {
    Class& type = classes.emplace_back(std::move(declared));
    void* const name = name_handle(type.name);
    const GDExtensionClassCreationInfo5 info = {
        .is_abstract = type.make == nullptr,
        .is_exposed = 1,
        .notification_func = [](void* instance, int32_t what,
                                GDExtensionBool) { guarded([&] { static_cast<Instance*>(instance)->notify(what); }); },
        .create_instance_func = type.make != nullptr ? create_instance : nullptr,
        .free_instance_func = [](void*, void* instance) { delete static_cast<Instance*>(instance); },
        .get_virtual_func = find_virtual,
        .class_userdata = &type};
    api.classdb_register_extension_class5(api.library, name, name_handle(type.parent), &info);
    for (Method& method : type.methods) register_method(type, method);
    register_properties(type);
    for (const Signal& signal : type.signals) {
        Text empty{""};
        const auto parameters = infos_of(signal.parameters, empty);
        api.classdb_register_extension_class_signal(api.library, name, name_handle(signal.name), parameters.data(),
                                                    int64_t(parameters.size()));
    }
    for (const Constant& constant : type.constants) {
        api.classdb_register_extension_class_integer_constant(api.library, name, name_handle(constant.enumeration),
                                                              name_handle(constant.name), constant.value, 0);
    }
}

void unregister_classes() {
    for (; !classes.empty(); classes.pop_back())
        api.classdb_unregister_extension_class(api.library, name_handle(classes.back().name));
}

const std::deque<Class>& registered_classes() { return classes; }

} // namespace godot
