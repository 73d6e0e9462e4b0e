#include "bind/interface.h"

namespace godot {

GodotInterface api;

bool load_interface(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library) {
    bool has_all = true;
    const auto load = [&]<class Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(find(name));
        has_all = has_all && function != nullptr;
    };
#define OOZE_LOAD(name, Type) load(api.name, #name);
    OOZE_GODOT_FUNCTIONS(OOZE_LOAD)
#undef OOZE_LOAD
    load(api.variant_get_ptr_internal_getter, "variant_get_ptr_internal_getter");
    api.library = library;
    return has_all;
}

void report_error(const std::string& text) { api.print_error(text.c_str(), "Ooze", "addons/ooze", 0, 0); }

void report_warning(const std::string& text) { api.print_warning(text.c_str(), "Ooze", "addons/ooze", 0, 0); }

} // namespace godot
