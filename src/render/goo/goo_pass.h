#pragma once

#include "render/goo/goo_volume.h"
#include "render/goo/patches.h"
#include "render/model_buffers.h"

namespace ooze::render {

/// Draws goo into the host's colour, depth and motion, a layer at a time.
class GooPass {
public:
    GooPass(gpu::Queue& queue, PassTimer& timer, GooVolume& volume, ModelBuffers& models, ViewBuffers& view_buffers);

    void draw(const RenderScene& render_scene, const HostView& view);

private:
    void upload(const PatchLayout& arrangement, const RenderScene& render_scene, const HostView& view);
    void draw_layer(const PatchLayout& patch_layout, const PatchLayer& layer, const HostView& view);

    gpu::Queue& queue_;
    PassTimer& timer_;
    GooVolume& volume_;
    ModelBuffers& models_;
    ViewBuffers& view_buffers_;
    gpu::Buffer paints_{queue_}, posed_parts_{queue_};
    int parity_ = 0; ///< alternates between 0 and 1; see tiles.glsl
    gpu::Buffer tiles_, patches_, splats_, hits_, molds_, mold_values_;
    gpu::Buffer rings_{queue_};
    size_t plane_size_ = 0, rank_count_ = 0; ///< of the buffers of splats and hits; see patches.glsl
};

} // namespace ooze::render
