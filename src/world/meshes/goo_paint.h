#pragma once

#include "geometry/textures.h"
#include "world/bodies/goo_bodies.h"

namespace ooze {

#include "goo/character/paint_types.glsl"

/// A body's face, pattern and painted parts, as they are projected.
struct GooPaint {
    DrawnPaint drawn;
    Vector<PosedPart> posed_parts;
};

GooPaint paint_of(const Goo& goo, const Textures& textures);

} // namespace ooze
