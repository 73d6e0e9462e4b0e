#pragma once

#include "core/parallel.h"
#include "sprite/cutout.h"

namespace ooze::sprite {

/// One frame with its normal and transmittance maps, whether painted or generated.
struct FrameMaps {
    OozeSpriteFrame frame;
    Cutout cutout;
    PixelGrid<vec2> normals; ///< x to the right and y up
    PixelGrid<float> transmittance;
    float radius = 0; ///< see HeightField::radius
    vec3 body_color{1};
};

/// Throws for an invalid definition.
Vector<FrameMaps> make_maps(const OozeSheetDef& def, Threads& threads);

/// See ooze_sheet_make_maps(). `Channel` is uint8_t or uint16_t.
template <class Channel>
void write_maps(const OozeSheetDef& def, const Vector<FrameMaps>& all, Channel* normals, Channel* transmittance);

} // namespace ooze::sprite
