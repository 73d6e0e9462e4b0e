#pragma once

#include "bind/classes.h"

namespace godot {

/// OozeEditorPlugin, which runs plugin.gd with no plugin for the user to enable.
class EditorHost : public ExtensionInstance {
public:
    static ClassInfo declare();
    void notify(int what) override;
};

} // namespace godot
