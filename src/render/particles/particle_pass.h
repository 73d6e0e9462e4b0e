#pragma once

#include "core/containers.h"
#include "render/goo/goo_volume.h"
#include "render/model_buffers.h"
#include "render/view.h"

namespace ooze::render {

using particles::Emitter, particles::EmitterState, particles::SpawnPoint;
#include "render/particles/particle_render_types.glsl"

/// Adds emitters' light to the host's picture.
class ParticlePass {
public:
    enum class Phase { kBeforeSlime, kAfterSlime };

    ParticlePass(gpu::Queue& queue, PassTimer& timer, GooVolume& volume, ModelBuffers& models,
                 ViewBuffers& view_buffers)
        : queue_(queue), timer_(timer), volume_(volume), models_(models), view_buffers_(view_buffers) {}

    /// Particles beyond the nearest of the `solids` that their emitter overlaps are drawn in kBeforeSlime, and the rest
    /// in kAfterSlime.
    void draw(const RenderScene& render_scene, const HostView& view, std::span<const DepthOccluder> solids,
              Phase phase);

private:
    /// The GPU's copy of an emitter's ring of seeds.
    struct Seeds {
        explicit Seeds(gpu::Queue& queue) : buffer(queue) {}
        gpu::Buffer buffer;
        int64_t spawn_steps_recorded = 0;
    };

    using Sources = gpu::Bindings<gpu::SlotUse<slot::Seeds, OOZE_GPU_READ_BUFFER>,
                                  gpu::SlotUse<slot::Points, OOZE_GPU_READ_BUFFER>>;

    const gpu::Buffer& seeds_of(const WorldEmitters::Entry& entry);
    /// `ranks` is the range of particles to draw: the first, and the end.
    void launch(ivec2 ranks, const DrawnEmitter& drawn_emitter, const Rect& pixels, const Sources& sources,
                const HostView& view);

    gpu::Queue& queue_;
    PassTimer& timer_;
    GooVolume& volume_;
    ModelBuffers& models_;
    ViewBuffers& view_buffers_;
    gpu::Buffer drawn_emitter_{queue_}, glow_{queue_}, large_particles_{queue_}, cells_{queue_}, order_{queue_};
    OrderedMap<uint64_t, Seeds> seeds_; ///< by the emitter's serial number
};

} // namespace ooze::render
