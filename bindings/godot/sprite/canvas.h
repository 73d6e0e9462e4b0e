#pragma once

#include "sprite/sprite_world_2d.h"

namespace godot {

/// Draws one sprite in three passes. Its shadow and what is seen through it are lit already, so they go in items of
/// their own behind the node's, in which Godot's 2D lights fall on its body.
class SpriteCanvas {
public:
    struct Mesh {
        std::vector<vec2> points, uvs;
        std::vector<int32_t> indices;
    };

    SpriteCanvas(const SpriteWorld2D& sprite_world, Rid item);

    void set(const char* uniform, const Value& value) const;
    /// The heights of `side` by `side` cells, in cells; none for still.
    void set_waves(const std::vector<float>& heights, int side);
    /// `shadow` puts the mesh where its shadow falls, if it has one.
    void draw(const Mesh& mesh, const std::optional<Transform2D>& shadow) const;
    /// The node's, which its other items do not inherit.
    void set_self_modulate(Color color);

private:
    Rid item_;
    std::array<Value, SpriteWorld2D::kPassCount> materials_;
    std::array<Owned, 2> behind_;
    Value waves_;
    vec4 self_modulate_{1};
};

} // namespace godot
