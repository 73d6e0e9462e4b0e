#pragma once

#include "render/render_scene.h"
#include "render/render_types.h"

namespace ooze::render {

/// A box of the grid around one body, and its place in the image of slabs. All in blocks.
struct Slab {
    ivec3 first{0};
    ivec3 size{0}; ///< zero for a body that has none
    ivec3 place{0};
};

struct Slabs {
    Vector<Slab> of_bodies;
    int depth = 0; ///< blocks of the image that they take
};

/// Gives a slab to each body that fills enough of its box, for as long as there is room.
Slabs lay_out_slabs(const RenderScene& subjects);

} // namespace ooze::render
