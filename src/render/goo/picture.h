#pragma once

#include "render/goo/patches.h"
#include "render/goo/volume.h"

namespace ooze::render {

/// Draws goo into the host's colour, depth and motion, a layer at a time.
class Picture {
public:
    Picture(gpu::Queue& queue, PassTimer& timer, Volume& volume, ViewBuffers& view_buffers);

    void draw(const RenderScene& subjects, const HostView& view);

private:
    void upload(const Arrangement& arrangement, const RenderScene& subjects, const HostView& view);
    void draw_layer(const Layer& layer, const HostView& view);

    gpu::Queue& queue_;
    PassTimer& timer_;
    Volume& volume_;
    ViewBuffers& view_buffers_;
    int turn_ = 0; ///< see tiles.glsl
    gpu::Buffer outlooks_, tiles_, patches_, splats_, hits_, shaded_, molds_, mold_values_;
};

} // namespace ooze::render
