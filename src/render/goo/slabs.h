#pragma once

#include "render/render_scene.h"
#include "render/render_types.h"

namespace ooze::render {

/// A box around one body whose fill is copied densely into a 3D image, the slab image, so that rays need no hash table
/// look-ups there. All fields are in blocks of 4^3 nodes.
struct Slab {
    ivec3 first{0};    ///< the box's lowest block in the body's grid
    ivec3 size{0};     ///< zero for a body with no slab
    ivec3 in_image{0}; ///< the box's lowest block in the slab image
};

struct Slabs {
    Vector<Slab> of_bodies; ///< in the order of RenderScene::bodies
    int depth = 0;          ///< blocks of the image in use along z
};

/// Packs slabs into the slab image. A body gets none if it fills too little of its box, or if the image has no room.
Slabs lay_out_slabs(const RenderScene& render_scene);

} // namespace ooze::render
