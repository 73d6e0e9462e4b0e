#pragma once

#include "render/goo/goo_volume.h"
#include "render/meshes/mesh_deformer.h"
#include "render/view.h"

namespace ooze::render {

/// Traces one light through goo and meshes, and multiplies the host's mask by their shadows and caustics.
class ShadowPass {
public:
    ShadowPass(gpu::Queue& queue, PassTimer& timer, GooVolume& volume, MeshDeformer& deformer,
               ViewBuffers& view_buffers);

    void draw(const RenderScene& render_scene, const HostView& view, uint32_t light, gpu::Id mask);

private:
    /// Both draw the casters from constants.first to constants.end. The largest of their maps has `max_tiles` tiles.
    void cast_goo(const DrawConstants& constants, int max_tiles, const HostView& view);
    void cast_meshes(const DrawConstants& constants, int max_tiles, int groups);

    gpu::Queue& queue_;
    PassTimer& timer_;
    GooVolume& volume_;
    MeshDeformer& deformer_;
    ViewBuffers& view_buffers_;
    gpu::Buffer meshes_, casters_, photons_, tints_, bins_;
};

} // namespace ooze::render
