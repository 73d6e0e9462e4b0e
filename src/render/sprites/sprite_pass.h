#pragma once

#include "render/model_buffers.h"
#include "render/render_scene.h"
#include "render/view.h"

namespace ooze::render {

using SpriteList = Vector<const sprite::SpriteBody*>;

/// The visible sprites. Each list runs from front to back.
struct SpriteLayers {
    SpriteList before, behind; ///< in front of, and behind, the goo and meshes
};

SpriteLayers find_visible_sprites(const RenderScene& render_scene, const HostView& view, Vector<DepthOccluder> solids);

/// Draws sprites into the host's colour, depth and motion, and their shadows into its masks.
class SpritePass {
public:
    SpritePass(gpu::Queue& queue, PassTimer& timer, ModelBuffers& models, ViewBuffers& view_buffers)
        : queue_(queue), timer_(timer), models_(models), view_buffers_(view_buffers) {}

    void draw(const RenderScene& render_scene, const SpriteList& sprites, const HostView& view);
    void draw_shadows(const RenderScene& render_scene, const HostView& view, uint32_t light, gpu::Id mask);

private:
    void upload(const class SpriteBatch& batch, const RenderScene& render_scene, const HostView& view);
    /// The bindings that the shading and shadow kernels share. Expects upload().
    auto shared_bindings(const RenderScene& render_scene, const HostView& view) const {
        return gpu::join(view_buffers_.lights(view), cards_.read_at(slot::cards), items_.read_at(slot::items),
                         bins_.read_at(slot::bins), sheets_.read_at(slot::sheets),
                         render_scene.sprites->waves().shown().read_at(slot::waves),
                         models_.texels.read_at(slot::texels));
    }

    gpu::Queue& queue_;
    PassTimer& timer_;
    ModelBuffers& models_;
    ViewBuffers& view_buffers_;
    gpu::Buffer cards_{queue_}, items_{queue_}, bins_{queue_};
    gpu::GrowingBuffer sheets_{queue_};
    gpu::Image behind_{queue_}, depth_behind_{queue_};
    ivec2 size_{0}; ///< pixels of both images, which only grow, since views of several sizes may alternate
};

} // namespace ooze::render
