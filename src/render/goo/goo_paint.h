#pragma once

#include <optional>

#include "geometry/textures.h"
#include "world/bodies/goo_bodies.h"

namespace ooze {

#include "render/goo/paint_types.glsl"

/// A body's face, pattern and painted parts, as paint.comp needs them.
struct GooPaint {
    DrawnPaint drawn;
    Vector<PosedPart> posed_parts;
};

/// Empty for a body with no paint.
std::optional<GooPaint> paint_of(const Goo& goo, const Textures& textures);

} // namespace ooze
