#pragma once

#include "render/view.h"

namespace ooze::render {

struct Images {
    gpu::Id color, depth;
};

/// Copies whole tiles, so a few pixels beyond `pixels` may be copied too.
inline void copy_pixels(gpu::Queue& queue, const Images& from, const Images& to, const Rect& pixels) {
    queue.dispatch(
        shaders::copy_comp,
        gpu::join(gpu::fetch_image(slot::host_color, from.color), gpu::fetch_image(slot::host_depth, from.depth),
                  gpu::write_image(slot::out_color, to.color), gpu::write_image(slot::out_depth, to.depth)),
        DrawConstants{.first_pixel = pixels.first}, pixels.tiles().x, pixels.tiles().y);
}

} // namespace ooze::render
