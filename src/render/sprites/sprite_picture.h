#pragma once

#include "render/model_buffers.h"
#include "render/render_scene.h"
#include "render/view.h"

namespace ooze::render {

using SpriteList = Vector<const sprite::Actor*>;

/// Each is from front to back.
struct SpriteLayers {
    SpriteList before, behind; ///< the solids
};

SpriteLayers find_seen_sprites(const RenderScene& subjects, const HostView& view, Vector<Solid> solids);

/// Draws sprites into the host's colour, depth and motion, and their shadows into its masks.
class SpritePicture {
public:
    SpritePicture(gpu::Queue& queue, PassTimer& timer, ModelBuffers& models, ViewBuffers& view_buffers)
        : queue_(queue), timer_(timer), models_(models), view_buffers_(view_buffers) {}

    void draw(const RenderScene& subjects, const SpriteList& sprites, const HostView& view);
    void draw_shadows(const RenderScene& subjects, const HostView& view, uint32_t light, gpu::Id mask);

private:
    /// Returns what both kernels take.
    gpu::Bindings upload(const class SpriteBatch& deck, const RenderScene& subjects, const HostView& view);

    gpu::Queue& queue_;
    PassTimer& timer_;
    ModelBuffers& models_;
    ViewBuffers& view_buffers_;
    gpu::Buffer cards_{queue_}, items_{queue_}, bins_{queue_};
    gpu::GrowingBuffer sheets_{queue_};
    gpu::Image behind_{queue_}, depth_behind_{queue_};
    ivec2 size_{0}; ///< of those two, which only grow, since views of several sizes take turns
};

} // namespace ooze::render
