#pragma once

#include <ooze/ooze.h>

#include "sprite/grid.h"

namespace ooze::sprite {

using Bytes = glm::vec<4, uint8_t>;

/// What shows of one frame, as it is stored, with a clear border of one pixel. Y is down.
class Cutout {
public:
    Cutout(const OozeSheetDef& def, const OozeSpriteFrame& frame);

    ivec2 size() const { return paint.size; }
    bool is_empty() const { return solid_ == 0; }
    int least_alpha() const { return max((solid_ + 1) / 2, 1); }
    bool is_inside(ivec2 at) const { return paint[at].a >= least_alpha(); }
    /// Pixels from the centre of one that is inside to the outline, toward a neighbour that is not.
    float reach(ivec2 from, ivec2 to) const {
        const auto cover = [&](ivec2 at) { return min(float(paint[at].a) / float(solid_), 1.0f); };
        return clamp(cover(from) + cover(to) - 0.5f, 0.1f, 1.0f);
    }
    /// The same pixel of the sheet's image, or of one of its maps. Not for the border.
    size_t place_of(ivec2 at) const { return 4 * (size_t(corner.y + at.y) * stride_ + corner.x + at.x); }

    Grid<Bytes> paint; ///< sRGB, and zero where it is clear
    ivec2 corner{0};   ///< of the border, in the image

private:
    size_t stride_;
    int solid_ = 0; ///< the median alpha, so that art which was painted translucent has an outline too
};

/// The definition's frames, or else its whole image. Throws if they cannot be cut from it.
Vector<OozeSpriteFrame> frames_of(const OozeSheetDef& def);

} // namespace ooze::sprite
