// The functions of Godot's C interface that the plugin uses. Everything else is called by name, through a Value, so
// that no method hash ties the plugin to one build of Godot.
#pragma once

#include <gdextension_interface.h>

#include <stdexcept>
#include <string>

namespace godot {

// clang-format off
#define OOZE_GODOT_FUNCTIONS(X) \
    X(callable_custom_create2, CallableCustomCreate2) \
    X(classdb_construct_object2, ClassdbConstructObject2) \
    X(classdb_register_extension_class5, ClassdbRegisterExtensionClass5) \
    X(classdb_register_extension_class_integer_constant, ClassdbRegisterExtensionClassIntegerConstant) \
    X(classdb_register_extension_class_method, ClassdbRegisterExtensionClassMethod) \
    X(classdb_register_extension_class_property, ClassdbRegisterExtensionClassProperty) \
    X(classdb_register_extension_class_property_group, ClassdbRegisterExtensionClassPropertyGroup) \
    X(classdb_register_extension_class_signal, ClassdbRegisterExtensionClassSignal) \
    X(classdb_unregister_extension_class, ClassdbUnregisterExtensionClass) \
    X(get_variant_from_type_constructor, GetVariantFromTypeConstructor) \
    X(get_variant_to_type_constructor, GetVariantToTypeConstructor) \
    X(global_get_singleton, GlobalGetSingleton) \
    X(object_get_instance_from_id, ObjectGetInstanceFromId) \
    X(object_get_instance_id, ObjectGetInstanceId) \
    X(object_set_instance, ObjectSetInstance) \
    X(packed_byte_array_operator_index, PackedByteArrayOperatorIndex) \
    X(packed_byte_array_operator_index_const, PackedByteArrayOperatorIndexConst) \
    X(packed_color_array_operator_index, PackedColorArrayOperatorIndex) \
    X(packed_color_array_operator_index_const, PackedColorArrayOperatorIndexConst) \
    X(packed_float32_array_operator_index, PackedFloat32ArrayOperatorIndex) \
    X(packed_float32_array_operator_index_const, PackedFloat32ArrayOperatorIndexConst) \
    X(packed_int32_array_operator_index, PackedInt32ArrayOperatorIndex) \
    X(packed_int32_array_operator_index_const, PackedInt32ArrayOperatorIndexConst) \
    X(packed_vector2_array_operator_index, PackedVector2ArrayOperatorIndex) \
    X(packed_vector2_array_operator_index_const, PackedVector2ArrayOperatorIndexConst) \
    X(packed_vector3_array_operator_index, PackedVector3ArrayOperatorIndex) \
    X(packed_vector3_array_operator_index_const, PackedVector3ArrayOperatorIndexConst) \
    X(print_error, PrintError) \
    X(print_warning, PrintWarning) \
    X(ref_set_object, RefSetObject) \
    X(string_name_new_with_latin1_chars, StringNameNewWithLatin1Chars) \
    X(string_new_with_utf8_chars, StringNewWithUtf8Chars) \
    X(string_to_utf8_chars, StringToUtf8Chars) \
    X(variant_call, VariantCall) \
    X(variant_construct, VariantConstruct) \
    X(variant_destroy, VariantDestroy) \
    X(variant_get_named, VariantGetNamed) \
    X(variant_get_indexed, VariantGetIndexed) \
    X(variant_get_object_instance_id, VariantGetObjectInstanceId) \
    X(variant_get_ptr_destructor, VariantGetPtrDestructor) \
    X(variant_get_type, VariantGetType) \
    X(variant_hash, VariantHash) \
    X(variant_new_copy, VariantNewCopy) \
    X(variant_set, VariantSet) \
    X(variant_set_named, VariantSetNamed) \
    X(variant_stringify, VariantStringify)
// clang-format on

struct GodotInterface {
#define OOZE_DECLARE(name, Type) GDExtensionInterface##Type name;
    OOZE_GODOT_FUNCTIONS(OOZE_DECLARE)
#undef OOZE_DECLARE
    GDExtensionInterfaceGetVariantGetInternalPtrFunc variant_get_ptr_internal_getter;
    GDExtensionClassLibraryPtr library;
};

extern GodotInterface api;

/// Returns false if the running Godot lacks any of the functions.
bool load_interface(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);

using GodotError = std::runtime_error;

void report_error(const std::string& text);
void report_warning(const std::string& text);

/// Runs `work` and reports any exception. Every call from Godot goes through here, since no exception may reach Godot.
void guarded(const auto& work) noexcept {
    try {
        work();
    } catch (const std::exception& failure) {
        report_error(failure.what());
    }
}

} // namespace godot
