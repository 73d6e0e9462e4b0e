#include "bind/classes.h"

#include <algorithm>

namespace godot {
namespace {

constexpr VariantType kObject = GDEXTENSION_VARIANT_TYPE_OBJECT;

std::deque<ClassInfo> classes;

/// A Godot String that lives as long as this object.
struct GodotString {
    Variant value;
    void* handle() { return api.variant_get_ptr_internal_getter(GDEXTENSION_VARIANT_TYPE_STRING)(&value); }
};

void* name_handle(const std::string& text) { return StringName::of(text).handle(); }

GDExtensionPropertyInfo info_of(const std::string& name, ScriptType type, GodotString& hint_text,
                                PropertyHint hint = PropertyHint::kNone,
                                PropertyUsage usage = PropertyUsage::kStoredAndShown) {
    return {type.kind,      name_handle(name),  name_handle(type.kind == kObject ? type.name : ""),
            uint32_t(hint), hint_text.handle(), uint32_t(usage)};
}

std::vector<GDExtensionPropertyInfo> infos_of(const std::vector<ParameterInfo>& parameters, GodotString& empty) {
    std::vector<GDExtensionPropertyInfo> infos;
    infos.reserve(parameters.size());
    for (const ParameterInfo& parameter : parameters) infos.push_back(info_of(parameter.name, parameter.type, empty));
    return infos;
}

/// Runs a method. On failure, reports an error that names the method, and returns the result type's default.
Variant run(const MethodInfo& method, void* instance, std::vector<Variant> arguments) {
    ExtensionInstance& self = *static_cast<ExtensionInstance*>(instance);
    const char* const type = self.type().name; // the method may free the instance
    try {
        for (size_t i = 0; i < arguments.size(); ++i) {
            const ParameterInfo& wanted = method.parameters[i];
            if (wanted.type.kind != kObject && arguments[i].type() != wanted.type.kind)
                arguments[i] = Variant::make(wanted.type.kind, {arguments[i]});
            if (wanted.type.kind == kObject && !arguments[i].is_null() &&
                !arguments[i].is_a(StringName::of(wanted.type.name)))
                throw GodotError(std::string(wanted.name) + " must be of the class " + wanted.type.name);
        }
        return method.run(self, arguments);
    } catch (const std::exception& failure) {
        report_error(type + ("." + method.name) + ": " + failure.what());
        return Variant::make(method.result.kind);
    }
}

void call_with_variants(void* method_key, void* instance, const GDExtensionConstVariantPtr* given, GDExtensionInt count,
                        GDExtensionVariantPtr result, GDExtensionCallError* error) {
    const MethodInfo& method = *static_cast<const MethodInfo*>(method_key);
    const auto max_count = int(method.parameters.size());
    if (count > max_count || (count < max_count && !method.parameters[count].default_value)) {
        *error = {
            count > max_count ? GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS : GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0,
            max_count};
        return;
    }
    error->error = GDEXTENSION_CALL_OK;
    std::vector<Variant> arguments;
    arguments.reserve(max_count);
    for (int i = 0; i < max_count; ++i)
        arguments.push_back(i < count ? *static_cast<const Variant*>(given[i]) : *method.parameters[i].default_value);
    *static_cast<Variant*>(result) = run(method, instance, std::move(arguments));
}

/// `destination` must already hold a value of `type`.
void assign_native(VariantType type, Variant value, void* destination) {
    if (type == kObject) {
        void* object = value.is_null() ? nullptr : api.object_get_instance_from_id(value.id());
        if (value.is_a("RefCounted")) return api.ref_set_object(destination, object);
        *static_cast<void**>(destination) = object;
    } else if (type != GDEXTENSION_VARIANT_TYPE_NIL) {
        if (const auto destroy = api.variant_get_ptr_destructor(type)) destroy(destination);
        api.get_variant_to_type_constructor(type)(destination, &value);
    }
}

/// The entry point for statically typed scripts (Godot's ptrcall).
void call_with_natives(void* method_key, void* instance, const GDExtensionConstTypePtr* given,
                       GDExtensionTypePtr result) {
    const MethodInfo& method = *static_cast<const MethodInfo*>(method_key);
    std::vector<Variant> arguments;
    arguments.reserve(method.parameters.size());
    for (size_t i = 0; i < method.parameters.size(); ++i)
        arguments.push_back(given[i] != nullptr ? Variant::from(method.parameters[i].type.kind, given[i]) : Variant());
    assign_native(method.result.kind, run(method, instance, std::move(arguments)), result);
}

void register_method(const ClassInfo& type, MethodInfo& method) {
    GodotString empty{""};
    GDExtensionPropertyInfo result = info_of("", method.result, empty);
    std::vector<GDExtensionPropertyInfo> parameters = infos_of(method.parameters, empty);
    std::vector metadata(parameters.size(), GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE);
    std::vector<GDExtensionVariantPtr> default_values;
    for (ParameterInfo& parameter : method.parameters) {
        if (parameter.default_value) default_values.push_back(&*parameter.default_value);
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
                                             .default_argument_count = uint32_t(default_values.size()),
                                             .default_arguments = default_values.data()};
    api.classdb_register_extension_class_method(api.library, name_handle(type.name), &info);
}

GDExtensionObjectPtr create_instance(void* class_data, GDExtensionBool notifies) {
    const ClassInfo& type = *static_cast<const ClassInfo*>(class_data);
    GDExtensionObjectPtr object = api.classdb_construct_object2(name_handle(type.native));
    ExtensionInstance* instance = type.make().release();
    instance->attach(type, object);
    api.object_set_instance(object, name_handle(type.name), instance);
    // A Variant of a RefCounted object that has no owner yet would free the object. No RefCounted class of the plugin
    // needs the notification.
    const bool is_counted = instance->id() >> 63 != 0;
    if (notifies != 0 && !is_counted) guarded([&] { instance->self().call("notification", kPostInitialize); });
    return object;
}

GDExtensionClassCallVirtual find_virtual(void* /*declared*/, GDExtensionConstStringNamePtr name, uint32_t /*hash*/) {
    if (StringName("_get_configuration_warnings").is(name)) {
        return [](void* instance, const GDExtensionConstTypePtr*, GDExtensionTypePtr result) {
            guarded([&] {
                const Variant lines = Variant::make(GDEXTENSION_VARIANT_TYPE_PACKED_STRING_ARRAY);
                for (const std::string& line : static_cast<ExtensionInstance*>(instance)->warnings())
                    lines.call("append", line);
                assign_native(lines.type(), lines, result);
            });
        };
    }
    if (StringName("_render_callback").is(name)) {
        return [](void* instance, const GDExtensionConstTypePtr* given, GDExtensionTypePtr) {
            guarded([&] { static_cast<ExtensionInstance*>(instance)->render(Variant::from(kObject, given[1])); });
        };
    }
    return nullptr;
}

void register_properties(const ClassInfo& type) {
    std::string group;
    for (const PropertyInfo& property : type.properties) {
        if (property.group != group) {
            // A group's name is left out of the labels of its properties.
            std::string prefix = (group = property.group) + "_";
            std::ranges::transform(prefix, prefix.begin(), [](unsigned char c) { return char(std::tolower(c)); });
            api.classdb_register_extension_class_property_group(
                api.library, name_handle(type.name), GodotString{group}.handle(),
                GodotString{property.name.starts_with(prefix) ? prefix : ""}.handle());
        }
        GodotString hint{property.hint_text};
        const GDExtensionPropertyInfo info = info_of(property.name, property.type, hint, property.hint, property.usage);
        api.classdb_register_extension_class_property(api.library, name_handle(type.name), &info,
                                                      name_handle("set_" + property.name),
                                                      name_handle("get_" + property.name));
    }
}

} // namespace

void ClassInfo::add(PropertyInfo property) {
    const size_t index = properties.size();
    methods.push_back({"get_" + property.name, {}, property.type, "", [index](ExtensionInstance& instance, Arguments) {
                           return instance.value(index);
                       }});
    methods.push_back({"set_" + property.name,
                       {{"value", property.type}},
                       kNothing,
                       "",
                       [index](ExtensionInstance& instance, Arguments given) {
                           instance.assign(index, given[0]);
                           return Variant();
                       }});
    property.group = group;
    properties.push_back(std::move(property));
}

void ClassInfo::add_object(const char* property, const char* type, const char* text, PropertyHint hint) {
    add({property, object_of(type), {}, text, hint, type});
}

void register_class(ClassInfo class_data) {
    ClassInfo& type = classes.emplace_back(std::move(class_data));
    void* const name = name_handle(type.name);
    const GDExtensionClassCreationInfo5 info = {
        .is_abstract = type.make == nullptr,
        .is_exposed = 1,
        .notification_func =
            [](void* instance, int32_t what, GDExtensionBool) {
                guarded([&] { static_cast<ExtensionInstance*>(instance)->notify(what); });
            },
        .create_instance_func = type.make != nullptr ? create_instance : nullptr,
        .free_instance_func = [](void*, void* instance) { delete static_cast<ExtensionInstance*>(instance); },
        .get_virtual_func = find_virtual,
        .class_userdata = &type};
    api.classdb_register_extension_class5(api.library, name, name_handle(type.parent), &info);
    for (MethodInfo& method : type.methods) register_method(type, method);
    register_properties(type);
    for (const SignalInfo& signal : type.signals) {
        GodotString empty{""};
        const auto parameters = infos_of(signal.parameters, empty);
        api.classdb_register_extension_class_signal(api.library, name, name_handle(signal.name), parameters.data(),
                                                    int64_t(parameters.size()));
    }
    for (const ConstantInfo& constant : type.constants) {
        api.classdb_register_extension_class_integer_constant(api.library, name, name_handle(constant.enumeration),
                                                              name_handle(constant.name), constant.value, 0);
    }
}

void unregister_last_class() {
    api.classdb_unregister_extension_class(api.library, name_handle(classes.back().name));
    classes.pop_back();
}

const std::deque<ClassInfo>& registered_classes() { return classes; }

} // namespace godot
