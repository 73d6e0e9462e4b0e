#include "draw/compositor_hook.h"

#include "bind/category_timer.h"

namespace godot {

ClassInfo CompositorHook::declare() {
    return {"OozeCompositorEffect",
            "CompositorEffect",
            "CompositorEffect",
            "Draws slime over the scene.",
            "Ooze runs this effect after the effects of whichever [Compositor] is in use, without changing that "
            "resource. You do not need to add the effect yourself, and one that you add does nothing.",
            make_instance<CompositorHook>};
}

Variant CompositorHook::create(Stage stage, std::function<void(const Variant&)> function) {
    Variant made = Variant::create(
        "OozeCompositorEffect",
        {{"effect_callback_type", stage}, {"access_resolved_color", true}, {"access_resolved_depth", true}});
    find_as<CompositorHook>(made)->function_ = std::move(function);
    return made;
}

void CompositorHook::render(const Variant& data) {
    const CategoryTimer timer(TimeCategory::kPlugin);
    if (function_) function_(data);
}

} // namespace godot
