#pragma once

#include "core/containers.h"
#include "render/goo/volume.h"
#include "render/model_buffers.h"
#include "render/view.h"

namespace ooze::render {

struct Swarm;

/// Adds emitters' light to the host's picture.
class Swarms {
public:
    enum class Turn { kBeforeSlime, kAfterSlime };

    Swarms(gpu::Queue& queue, PassTimer& timer, Volume& volume, ModelBuffers& models, ViewBuffers& view_buffers)
        : queue_(queue), timer_(timer), volume_(volume), models_(models), view_buffers_(view_buffers) {}

    /// Particles that are further than the nearest of the solids which their emitter overlaps are drawn before those.
    void draw(const RenderScene& subjects, const HostView& view, std::span<const Solid> solids, Turn turn);

private:
    /// A copy of an emitter's ring.
    struct Seeds {
        explicit Seeds(gpu::Queue& queue) : buffer(queue) {}
        gpu::Buffer buffer;
        int64_t sowings = 0;
    };

    const gpu::Buffer& seeds_of(const Emitters::Entry& entry);
    /// `ranks` are the first and the end.
    void launch(ivec2 ranks, const Swarm& swarm, const Rect& pixels, const gpu::Bindings& sources,
                const HostView& view);

    gpu::Queue& queue_;
    PassTimer& timer_;
    Volume& volume_;
    ModelBuffers& models_;
    ViewBuffers& view_buffers_;
    gpu::Buffer swarm_{queue_}, glow_{queue_}, blots_{queue_}, cells_{queue_}, order_{queue_};
    OrderedMap<uint64_t, Seeds> seeds_; ///< by serial
};

} // namespace ooze::render
