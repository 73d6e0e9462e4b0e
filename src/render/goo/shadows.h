#pragma once

#include "render/goo/volume.h"
#include "render/meshes/skins.h"
#include "render/view.h"

namespace ooze::render {

/// Traces one light through the slime, and tints the host's mask with the shadows and caustics that it makes.
class Shadows {
public:
    Shadows(gpu::Queue& queue, PassTimer& timer, Volume& volume, Skins& skins, ViewBuffers& view_buffers);

    void draw(const RenderScene& subjects, const HostView& view, uint32_t light, gpu::Id mask);

private:
    /// Each takes the casters from constants.first to constants.end, the largest of which has this many tiles.
    void cast_goo(const DrawConstants& constants, int most_tiles, const HostView& view);
    void cast_meshes(const DrawConstants& constants, int most_tiles, int groups);

    gpu::Queue& queue_;
    PassTimer& timer_;
    Volume& volume_;
    Skins& skins_;
    ViewBuffers& view_buffers_;
    gpu::Buffer meshes_, casters_, photons_, tints_, bins_;
};

} // namespace ooze::render
