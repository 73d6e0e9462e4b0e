// Makes properties of the library's settings, with their ranges, units and help, and fills definitions from them.
#pragma once

#include "bind/classes.h"

namespace godot {

PropertyInfo property_of(OozeDefKind definition, std::string_view name);

/// Adds the properties that api/description puts in a group. Each choice also becomes a constant, such as SHAPE_BLOB.
void add_settings(ClassInfo& type, OozeDefKind definition, std::string_view group);
/// The same, under the group's heading in the inspector.
void add_group(ClassInfo& type, OozeDefKind definition, std::string_view group);

/// Writes to the setting of the same name, so a look that was declared for goo suits a soft body too.
void write_setting(const PropertyInfo& property, const Variant& value, OozeDefKind definition, void* def);
/// Writes the instance's properties that were declared for `declared_as` into `def`.
void write_settings(const ExtensionInstance& from, OozeDefKind declared_as, OozeDefKind definition, void* def);

} // namespace godot
