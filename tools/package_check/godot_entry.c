/* Stands in for Godot where there is none: calls the plugin's entry point, but does not start the plugin. */
#include <gdextension_interface.h>
#include <stdio.h>
#include <stdlib.h>

GDExtensionBool ooze_godot_start(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
                                 GDExtensionInitialization* initialization);

static GDExtensionInterfaceFunctionPtr find_any(const char* name) { return name != NULL ? abort : NULL; }
static GDExtensionInterfaceFunctionPtr find_none(const char* name) { return name != NULL ? NULL : abort; }

int main(void) {
    GDExtensionInitialization initialization = {0};
    if (ooze_godot_start(find_any, NULL, &initialization) && initialization.initialize != NULL &&
        initialization.minimum_initialization_level == GDEXTENSION_INITIALIZATION_SCENE &&
        !ooze_godot_start(find_none, NULL, &initialization))
        return 0;
    fputs("the plugin must accept a Godot that has every function, and refuse one that has none\n", stderr);
    return 1;
}
