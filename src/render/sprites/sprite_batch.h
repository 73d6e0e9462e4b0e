#pragma once

#include "render/render_scene.h"
#include "render/view.h"

namespace ooze::render {

#include "render/sprites/sprite_render_types.glsl"

/// Builds the kernels' lists of sprites. Items are drawn in the order added, from front to back.
class SpriteBatch {
public:
    SpriteBatch(const RenderScene& render_scene, const HostView& view) : render_scene_(render_scene), view_(view) {}

    /// Adds the sprite and its drop shadow.
    void add_body(const sprite::SpriteBody& actor);
    void add_trail(const sprite::SpriteBody& actor);
    void add_cast_shadow(const sprite::SpriteBody& actor, const Light& light);

    Vector<SpriteCard> cards;
    Vector<SpriteItem> items;
    Vector<ivec4> rectangles; ///< the pixels that each item may cover
    Rect all;

private:
    SpriteCard& add_card(const sprite::SpriteBody& actor, const sprite::SpritePose& pose);
    void add_plane(const sprite::SpriteBody& actor, const sprite::SpritePose& pose, int kind);
    void add_item(SpriteItem item, const Rect& pixels);

    const RenderScene& render_scene_;
    const HostView& view_;
};

/// The pixels that a sprite's frame may cover, however it ripples.
Rect pixels_of(const sprite::SpriteBody& actor, const HostView& view);

} // namespace ooze::render
