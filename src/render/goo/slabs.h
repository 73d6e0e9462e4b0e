#pragma once

#include "render/render_scene.h"
#include "render/render_types.h"

namespace ooze::render {

/// A dense box of the grid around one body, and the box's position (`place`) in the slab image. All in blocks.
struct Slab {
    ivec3 first{0};
    ivec3 size{0}; ///< zero for a body with no slab
    ivec3 place{0};
};

struct Slabs {
    Vector<Slab> of_bodies;
    int depth = 0; ///< blocks of the image in use along z
};

/// Gives a slab to each body that fills enough of its box, for as long as there is room.
Slabs lay_out_slabs(const RenderScene& render_scene);

} // namespace ooze::render
