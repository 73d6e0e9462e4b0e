// Makes properties of the library's settings, with their ranges, units and help, and fills definitions from them.
#pragma once

#include "bind/classes.h"

namespace godot {

/// `name` is the setting's, or "setting as property".
Property property_of(OozeDefKind definition, std::string_view name);

/// Each choice also becomes a constant, such as SHAPE_BLOB.
void add_settings(Class& type, OozeDefKind definition, std::initializer_list<std::string_view> names);
/// Adds collision_layer and collision_mask, which start as those of Godot's own bodies do.
void add_layers(Class& type, OozeDefKind definition);

/// Writes to the setting of the same name, so a look that was declared for goo suits a soft body too.
void write_setting(const Property& property, const Value& value, OozeDefKind definition, void* def);
/// Writes those of an instance's properties that were declared for `declared_as`.
void write_settings(const Instance& from, OozeDefKind declared_as, OozeDefKind definition, void* def);

} // namespace godot
