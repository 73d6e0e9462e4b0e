#pragma once

#include "render/goo/goo_volume.h"
#include "render/view.h"

namespace ooze::render {

/// Changes the host's ambient light by what goo absorbs and gives off. See ooze_world_draw_ambient().
class AmbientPass {
public:
    AmbientPass(gpu::Queue& queue, PassTimer& timer, GooVolume& volume, ViewBuffers& view_buffers)
        : queue_(queue), timer_(timer), volume_(volume), view_buffers_(view_buffers) {}

    void draw(const RenderScene& render_scene, const HostView& view, gpu::Id ambient);

private:
    /// What a grid in the image was traced from.
    struct Traced {
        uint64_t shape = 0; ///< see traced_shape_of()
        int side = 0;
        float depth = 0;
        bool operator==(const Traced&) const = default;
    };

    gpu::Queue& queue_;
    PassTimer& timer_;
    GooVolume& volume_;
    ViewBuffers& view_buffers_;
    gpu::Buffer occluders_{queue_}, exchanges_{queue_}, bins_{queue_};
    gpu::Image grids_{queue_};
    Vector<Traced> traced_; ///< for each slot of the image
};

} // namespace ooze::render
