#pragma once

#include <optional>

#include "render/view.h"

namespace ooze::render {

/// A body that may cast a shadow, and the resolution that its map needs. Metres.
struct Occluder {
    Box<double> bounds;
    double radius;
    double spill;        ///< margin on each side, for light that is bent outward
    double reach;        ///< distance behind the body at which the shadow has faded out
    double finest;       ///< smallest texel size
    double texel_pixels; ///< fewest pixels that a texel spans, until the texel is a quarter of the radius
    int max_side;
};

/// Empty if the light does not reach the body or is inside the body, or if the shadow is out of view.
std::optional<Caster> caster_for(const Occluder& occluder, const Light& light, const HostView& view);

} // namespace ooze::render
