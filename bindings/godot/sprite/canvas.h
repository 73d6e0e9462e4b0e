#pragma once

#include <optional>

#include "bind/variant.h"

namespace godot {

/// Draws one sprite in three passes. The shadow and the refracted background are already lit, so they get their own
/// canvas items behind the node's item. The body is in the node's item, where Godot's 2D lights fall on it.
class SpriteCanvas {
public:
    enum Pass { kShadow, kThrough, kBody, kPassCount };
    using Shaders = std::array<Variant, kPassCount>;
    /// `defines` go before the text of sprite.gdshader.
    static Shaders make_shaders(const std::string& defines = "");

    struct Mesh {
        std::vector<vec2> points, uvs;
        std::vector<int32_t> indices;
    };

    SpriteCanvas(const Shaders& shaders, Rid item);

    void set(const char* uniform, const Variant& value) const;
    /// Sets the ripple heights of `side` by `side` cells, in cell widths. An empty vector means no ripples.
    void set_waves(const std::vector<float>& heights, int side);
    /// `shadow` maps the mesh to where its shadow falls, if the sprite has a shadow.
    void draw(const Mesh& mesh, const std::optional<Transform2D>& shadow) const;
    /// Copies the node's self_modulate to the items behind it, which do not inherit that colour.
    void set_self_modulate(Color color);

private:
    Rid item_;
    std::array<Variant, kPassCount> materials_;
    std::array<OwnedRid, 2> behind_;
    Variant waves_;
    vec4 self_modulate_{1};
};

} // namespace godot
