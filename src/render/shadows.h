#pragma once

#include "render/view.h"
#include "render/volume.h"

namespace ooze::render {

/// Traces one light through the goo, and tints the host's mask with the shadows and caustics that it makes.
class Shadows {
public:
    Shadows(gpu::Queue& queue, PassTimer& timer, Volume& volume, ViewBuffers& view_buffers);

    void draw(const Subjects& subjects, const HostView& view, uint32_t light, gpu::Id mask);

private:
    gpu::Queue& queue_;
    PassTimer& timer_;
    Volume& volume_;
    ViewBuffers& view_buffers_;
    gpu::Buffer casters_, photons_, tints_;
};

} // namespace ooze::render
