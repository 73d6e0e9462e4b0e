#pragma once

#include <ooze/ooze.h>

#include "sprite/pixel_grid.h"

namespace ooze::sprite {

using Rgba8 = glm::vec<4, uint8_t>;

/// The visible part of one frame, in its stored orientation, with a transparent border of one pixel. Y is down.
class Cutout {
public:
    Cutout(const OozeSheetDef& def, const OozeSpriteFrame& frame);

    ivec2 size() const { return paint.size; }
    bool is_empty() const { return median_alpha_ == 0; }
    int min_alpha() const { return max((median_alpha_ + 1) / 2, 1); }
    bool is_inside(ivec2 at) const { return paint[at].a >= min_alpha(); }
    /// The distance in pixels from the centre of an inside pixel to the outline, toward an outside neighbour.
    float reach(ivec2 from, ivec2 to) const {
        const auto cover = [&](ivec2 at) { return min(float(paint[at].a) / float(median_alpha_), 1.0f); };
        return clamp(cover(from) + cover(to) - 0.5f, 0.1f, 1.0f);
    }
    /// The offset of a pixel's first channel in the sheet's image or maps. Not valid for the border.
    size_t byte_offset_of(ivec2 at) const { return 4 * (size_t(corner.y + at.y) * stride_ + corner.x + at.x); }

    PixelGrid<Rgba8> paint; ///< sRGB, and zero where transparent
    ivec2 corner{0};        ///< position of the border's first pixel in the image

private:
    size_t stride_;
    int median_alpha_ = 0; ///< the threshold follows the median, so that translucent art has an outline too
};

/// The definition's frames, or else its whole image. Throws if the frames do not fit the image.
Vector<OozeSpriteFrame> frames_of(const OozeSheetDef& def);

} // namespace ooze::sprite
