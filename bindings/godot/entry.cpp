// Where Godot starts and stops the plugin.
#include "bind/help.h"
#include "draw/compositor_hook.h"
#include "editor/editor_plugin.h"
#include "nodes/crawler.h"
#include "nodes/particles.h"
#include "nodes/presets.h"
#include "nodes/soft_body.h"
#include "nodes/tap.h"
#include "nodes/wader.h"
#include "nodes/world_state.h"
#include "plane/goo_2d.h"
#include "sprite/sprite.h"
#include "world/project.h"

namespace godot {
namespace {

GDExtensionInterfaceGetProcAddress find_function = nullptr;
bool has_editor_plugin = false;

ClassInfo declare_base_node() {
    ClassInfo type = BodyNode::declare();
    add_world_state_methods(type);
    return type;
}

/// `function` is editor_add_plugin or editor_remove_plugin.
void call_with_editor_plugin(const char* function) {
    reinterpret_cast<GDExtensionInterfaceEditorAddPlugin>(find_function(function))(
        StringName("OozeEditorPlugin").handle());
}

void start(GDExtensionInitializationLevel level) {
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        declare_project_settings();
        for (const auto declare :
             {PresetResource::declare_material, PresetResource::declare_look, CompositorHook::declare,
              declare_base_node, GooNode::declare, SocketNode::declare, SoftBodyNode::declare, CrawlerNode::declare,
              ParticlesNode::declare, TapNode::declare, DrainNode::declare, WaderNode::declare, SpriteNode::declare,
              Goo2DNode::declare})
            register_class(declare());
    } else if (level == GDEXTENSION_INITIALIZATION_EDITOR && is_editor()) {
        const auto load_help = reinterpret_cast<GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars>(
            find_function("editor_help_load_xml_from_utf8_chars"));
        for (const ClassInfo& type : registered_classes()) load_help(help_page(type).c_str());
        register_class(EditorHost::declare());
        call_with_editor_plugin("editor_add_plugin");
        has_editor_plugin = true;
    }
}

void stop(GDExtensionInitializationLevel level) {
    if (level == GDEXTENSION_INITIALIZATION_EDITOR && has_editor_plugin) {
        call_with_editor_plugin("editor_remove_plugin");
        unregister_last_class();
    }
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    WorldInstance::shut_down();
    SlimeMesh::shut_down();
    GodotRunner::shut_down();
    while (!registered_classes().empty()) unregister_last_class();
}

} // namespace
} // namespace godot

extern "C" OOZE_API GDExtensionBool ooze_godot_start(GDExtensionInterfaceGetProcAddress find,
                                                     GDExtensionClassLibraryPtr library,
                                                     GDExtensionInitialization* initialization) {
    using namespace godot;
    find_function = find;
    *initialization = {
        .minimum_initialization_level = GDEXTENSION_INITIALIZATION_SCENE,
        .initialize = [](void*, GDExtensionInitializationLevel level) { guarded([&] { start(level); }); },
        .deinitialize = [](void*, GDExtensionInitializationLevel level) { guarded([&] { stop(level); }); }};
    return GDExtensionBool(load_interface(find, library));
}
