#pragma once

#include "render/goo/ambient_pass.h"
#include "render/goo/goo_pass.h"
#include "render/goo/shadow_pass.h"
#include "render/meshes/mesh_pass.h"
#include "render/particles/particle_pass.h"
#include "render/sprites/sprite_pass.h"
#include "render/trails/trail_decal_pass.h"

namespace ooze {

/// Draws one world's slime over a host's picture. See ooze_world_draw() and its neighbours.
class Renderer {
public:
    explicit Renderer(gpu::Queue& queue) : queue_(queue) {}

    void draw_shadows(const RenderScene& render_scene, const OozeViewDef& def, uint32_t light, gpu::Id mask);
    void draw_ambient(const RenderScene& render_scene, const OozeViewDef& def, gpu::Id ambient);
    void draw(const RenderScene& render_scene, const OozeViewDef& def);
    /// Writes the deformed vertices of the scene's meshes, relative to `origin`, into a host's buffer.
    void deform(const RenderScene& render_scene, dvec3 origin, gpu::Id buffer);

    void set_profiling(bool on) { timer_.set_on(on); }
    const Profile& take_profile() { return timer_.take(); }

private:
    void finish();

    gpu::Queue& queue_;
    render::PassTimer timer_{queue_};
    render::GooVolume volume_{queue_, timer_};
    render::ViewBuffers view_buffers_{queue_};
    render::ModelBuffers models_{queue_};
    render::GooPass goo_pass_{queue_, timer_, volume_, models_, view_buffers_};
    render::MeshDeformer deformer_{queue_, timer_, models_};
    render::MeshPass meshes_{queue_, timer_, deformer_, models_, view_buffers_};
    render::TrailDecalPass decals_{queue_, timer_, models_, view_buffers_};
    render::SpritePass sprites_{queue_, timer_, models_, view_buffers_};
    render::ParticlePass particle_pass_{queue_, timer_, volume_, models_, view_buffers_};
    render::AmbientPass ambient_{queue_, timer_, volume_, view_buffers_};
    render::ShadowPass shadows_{queue_, timer_, volume_, deformer_, view_buffers_};
};

} // namespace ooze
