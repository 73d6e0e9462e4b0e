// The resources OozeMaterial and OozeLook.
#pragma once

#include "bind/settings.h"
#include "device/shared_world.h"

namespace godot {

class PresetResource : public ExtensionInstance {
public:
    static ClassInfo declare_material();
    static ClassInfo declare_look();

protected:
    void changed(const PropertyInfo& /*property*/) override { self().call("emit_changed"); }
};

/// Adds the property `look`.
void add_look(ClassInfo& type);

/// Writes an OozeMaterial or an OozeLook into `def`, unless it is null. `size` is the body's width in metres.
void write_preset(const Variant& resource, OozeDefKind definition, void* def, float size);

/// A definition with an OozeLook's values, for a body that is `size` metres wide.
OozeGooDef resolved_look(const Variant& look, float size);

/// A goo's volume in m^3, with any growth that is under way.
float volume_of(SharedWorld& world, OozeGooId goo);

} // namespace godot
