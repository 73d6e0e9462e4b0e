#pragma once

#include "device/shared_world.h"
#include "plane/plane_units.h"
#include "sprite/canvas.h"

namespace godot {

/// Draws the front of a goo's mesh with the sprites' shader, and its eyes as discs.
class GooCanvas {
public:
    GooCanvas(const SpriteCanvas::Shaders& shaders, Rid item);
    GooCanvas(const GooCanvas&) = delete;
    GooCanvas& operator=(const GooCanvas&) = delete;
    ~GooCanvas();

    /// `node` has the properties of the lighting and the shadow. `radius` is in metres.
    void draw(SharedWorld& world, OozeGooId goo, float radius, const Variant& node, const PlaneUnits& units);

private:
    void draw_eyes(std::span<const OozeEye> eyes, vec3 center, const glm::mat2& to_item, const PlaneUnits& units) const;

    Rid item_;
    SpriteCanvas canvas_;
    OwnedRid eyes_;
};

} // namespace godot
