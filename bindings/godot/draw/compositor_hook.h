#pragma once

#include "bind/classes.h"

namespace godot {

/// OozeCompositorEffect, which calls a function with a viewport's RenderData.
class CompositorHook : public ExtensionInstance {
public:
    /// CompositorEffect.EffectCallbackType.
    enum Stage { kAfterOpaque = 1, kBeforeTransparent = 3, kAfterTransparent = 4 };

    static ClassInfo declare();
    static Variant create(Stage stage, std::function<void(const Variant&)> function);

    void render(const Variant& data) override;

private:
    std::function<void(const Variant&)> function_;
};

} // namespace godot
