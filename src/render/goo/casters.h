#pragma once

#include <optional>

#include "render/view.h"

namespace ooze::render {

/// A body that may cast a shadow, and how fine a map that is to have. Metres.
struct Occluder {
    Box<double> bounds;
    double radius;
    double spill;        ///< more on each side, for light that is bent outward
    double reach;        ///< behind it, by which its shadow has faded out
    double finest;       ///< texel
    double texel_pixels; ///< the least that a texel covers in the picture, up to a quarter of the radius
    int max_side;
};

/// None if the light does not reach the body or is within it, or if the shadow is out of view.
std::optional<Caster> caster_for(const Occluder& subject, const Light& light, const HostView& view);

} // namespace ooze::render
