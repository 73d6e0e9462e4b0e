#include "editor/editor_plugin.h"

#include <shader_texts.h>

namespace godot {
namespace {

Variant instance_of_script(const char* text) {
    const Variant script = Variant::create("GDScript", {{"source_code", text}});
    if (script.call("reload").integer() != 0) throw GodotError("a script of Ooze's editor plugin does not compile");
    return script.call("new");
}

} // namespace

ClassInfo EditorHost::declare() {
    return {"OozeEditorPlugin",
            "EditorPlugin",
            "EditorPlugin",
            "Adds Ooze's gizmos and its motion preview to the editor.",
            "Ooze adds this plugin by itself.",
            make_instance<EditorHost>};
}

void EditorHost::notify(int what) {
    if (what != kEnterTree || self().call("get_child_count").integer() > 0) return;
    const Variant plugin = instance_of_script(kEditorPluginText);
    plugin.set("gizmos", instance_of_script(kGizmosText));
    self().call("add_child", plugin);
}

} // namespace godot
