#pragma once

#include "gpu/pass_timer.h"
#include "render/model_buffers.h"
#include "render/render_scene.h"
#include "render/view.h"

namespace ooze::render {

#include "render/trails/trail_render_types.glsl"

/// Projects trails onto whatever the host has drawn.
class TrailDecalPass {
public:
    TrailDecalPass(gpu::Queue& queue, PassTimer& timer, ModelBuffers& models, ViewBuffers& view_buffers);

    void draw(const RenderScene& render_scene, const HostView& view);

private:
    gpu::Queue& queue_;
    PassTimer& timer_;
    ModelBuffers& models_;
    ViewBuffers& view_buffers_;
    gpu::Buffer runs_, marks_, bins_;
};

} // namespace ooze::render
