// The resources OozeMaterial and OozeLook.
#pragma once

#include "bind/settings.h"

namespace godot {

class Preset : public Instance {
public:
    static Class declare_material();
    static Class declare_look();

protected:
    void changed(const Property& /*property*/) override { self().call("emit_changed"); }
};

/// Adds the property `look`.
void add_look(Class& type);

/// Writes a resource of either class, unless it is null. `size` is the metres across the body.
void write_preset(const Value& resource, OozeDefKind definition, void* def, float size);

/// Roughly that of white light once it has crossed a body of this look, in linear light.
vec3 color_of_look(const Value& look, float size);

} // namespace godot
