#include "draw/effect.h"

#include "bind/costs.h"

namespace godot {

Class Effect::declare() {
    return {"OozeCompositorEffect",
            "CompositorEffect",
            "CompositorEffect",
            "Draws slime over the scene.",
            "Ooze runs one after the effects of whichever [Compositor] is in use, and leaves that resource as it is. "
            "There is no need to add one, and one that is added does nothing.",
            make_instance<Effect>};
}

Value Effect::create(Stage stage, std::function<void(const Value&)> function) {
    Value made = Value::create(
        "OozeCompositorEffect",
        {{"effect_callback_type", stage}, {"access_resolved_color", true}, {"access_resolved_depth", true}});
    find_as<Effect>(made)->function_ = std::move(function);
    return made;
}

void Effect::render(const Value& data) {
    const Charge charge(Cost::kPlugin);
    if (function_) function_(data);
}

} // namespace godot
