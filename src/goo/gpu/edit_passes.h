#pragma once

#include "goo/gpu/passes.h"

namespace ooze::gpu_goo {

/// Repeats the host's edits on the GPU's particles, and measures the edited bodies' characters there. See edits.h.
class EditPasses {
public:
    EditPasses(gpu::Queue& queue, Stored& stored, LevelBuffers& level)
        : queue_(queue), stored_(stored), level_(level) {}

    /// `bounds` must contain the sources.
    void remake(const EditedBody& edited, std::span<const EditSource> sources, const Level& level,
                const Box<double>& bounds);
    /// `other` is a body with no particles yet.
    void split(int body, int other, const Split& split, const Level& level);
    void relocate(int body, const Relocation& relocation, double cell_size);
    void bring_into_sight(int body, const GooBody& settings, dvec3 center, std::span<const int> colliders,
                          const Level& level);
    /// `center` is near the particles, in cells.
    void keep(int body, std::span<const int> kept, dvec3 center, const Level& level);
    void recolor(int body, const Recoloring& change);

private:
    /// An edit of the body's particles that changes nothing.
    ParticleEdit edit_of(int body) const;
    PassConstants upload(const ParticleEdit& edit);
    void pick(const ParticleEdit& edit, const gpu::Buffer& picks, const gpu::Buffer& staged);
    void restart(const ParticleEdit& edit);

    gpu::Queue& queue_;
    Stored& stored_;
    LevelBuffers& level_;
    gpu::Buffer edit_{queue_};
};

} // namespace ooze::gpu_goo
