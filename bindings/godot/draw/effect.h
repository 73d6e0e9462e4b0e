#pragma once

#include "bind/classes.h"

namespace godot {

/// OozeCompositorEffect, which calls a function with a viewport's RenderData.
class Effect : public Instance {
public:
    /// Godot's numbers.
    enum Stage { kAfterOpaque = 1, kBeforeTransparent = 3 };

    static Class declare();
    static Value create(Stage stage, std::function<void(const Value&)> function);

    void render(const Value& data) override;

private:
    std::function<void(const Value&)> function_;
};

} // namespace godot
