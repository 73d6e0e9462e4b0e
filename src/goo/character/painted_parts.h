// The painted parts of a mold's mesh, as seen along each axis from both sides. Goo has no vertices to keep paint on, so
// the renderer projects these views onto it.
#pragma once

#include "geometry/models.h"
#include "goo/character/molds.h"

namespace ooze {

/// The box that the views cover, in radii.
inline Box<float> painted_bounds(const Mold& mold) { return mold.solid.grown(0.15f); }

/// Adds a texture with the views from +X, +Y and +Z in its first row, and from the other sides in its second. The view
/// along an axis has the next two axes as its u and v.
int bake_painted_parts(Models& models, int model, const Mold& mold);

} // namespace ooze
