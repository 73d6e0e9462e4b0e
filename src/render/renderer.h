#pragma once

#include "render/goo/picture.h"
#include "render/goo/shadows.h"
#include "render/meshes/mesh_picture.h"
#include "render/particles/swarms.h"
#include "render/sprites/sprite_picture.h"
#include "render/trails/decals.h"

namespace ooze {

/// Draws one world's slime over a host's picture. See ooze_world_draw() and its neighbours.
class Renderer {
public:
    explicit Renderer(gpu::Queue& queue) : queue_(queue) {}

    void draw_shadows(const RenderScene& subjects, const OozeViewDef& def, uint32_t light, gpu::Id mask);
    void draw(const RenderScene& subjects, const OozeViewDef& def);
    /// The subjects' meshes, into a host's buffer.
    void deform(const RenderScene& subjects, dvec3 origin, gpu::Id buffer);

    void set_profiling(bool on) { timer_.set_on(on); }
    const Profile& take_profile() { return timer_.take(); }

private:
    void finish();

    gpu::Queue& queue_;
    render::PassTimer timer_{queue_};
    render::Volume volume_{queue_, timer_};
    render::ViewBuffers view_buffers_{queue_};
    render::Picture picture_{queue_, timer_, volume_, view_buffers_};
    render::ModelBuffers models_{queue_};
    render::Skins skins_{queue_, timer_, models_};
    render::MeshPicture meshes_{queue_, timer_, skins_, models_, view_buffers_};
    render::Decals decals_{queue_, timer_, models_, view_buffers_};
    render::SpritePicture sprites_{queue_, timer_, models_, view_buffers_};
    render::Swarms swarms_{queue_, timer_, volume_, models_, view_buffers_};
    render::Shadows shadows_{queue_, timer_, volume_, skins_, view_buffers_};
};

} // namespace ooze
