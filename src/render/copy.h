#pragma once

#include "ooze_shaders.h"
#include "render/view.h"

namespace ooze::render {

struct Images {
    gpu::Id color, depth;
};

/// Copies whole tiles, so a few pixels beyond `pixels` may be copied too.
inline void copy_pixels(gpu::Queue& queue, const Images& from, const Images& to, const Rect& pixels) {
    queue.dispatch(shaders::copy_comp,
                   {{kColorSlot, OOZE_GPU_FETCH_IMAGE, from.color},
                    {kDepthSlot, OOZE_GPU_FETCH_IMAGE, from.depth},
                    {kOutColorSlot, OOZE_GPU_WRITE_IMAGE, to.color},
                    {kOutDepthSlot, OOZE_GPU_WRITE_IMAGE, to.depth}},
                   DrawConstants{.first_pixel = pixels.first}, pixels.tiles().x, pixels.tiles().y);
}

} // namespace ooze::render
