#pragma once

#include "render/render_scene.h"
#include "render/view.h"

namespace ooze::render {

#include "render/sprites/sprite_render_types.glsl"

/// Sprites as the kernels take them. Items are drawn in the order added, from front to back.
class SpriteBatch {
public:
    SpriteBatch(const RenderScene& subjects, const HostView& view) : subjects_(subjects), view_(view) {}

    /// With its drop shadow.
    void add_body(const sprite::Actor& actor);
    void add_trail(const sprite::Actor& actor);
    void add_cast_shadow(const sprite::Actor& actor, const Light& light);

    Vector<Card> cards;
    Vector<Item> items;
    Vector<ivec4> rectangles; ///< of the items
    Rect all;

private:
    Card& add_card(const sprite::Actor& actor, const sprite::Pose& pose);
    void add_plane(const sprite::Actor& actor, const sprite::Pose& pose, int kind);
    void add_item(Item item, const Rect& pixels);

    const RenderScene& subjects_;
    const HostView& view_;
};

/// What its frame may cover, however it ripples.
Rect pixels_of(const sprite::Actor& actor, const HostView& view);

} // namespace ooze::render
