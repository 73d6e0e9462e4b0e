#pragma once

#include "core/gaps.h"
#include "goo/body.h"
#include "gpu/queue.h"

namespace ooze::gpu_goo {

#include "goo/gpu/goo_gpu_types.glsl"

/// Every body's particles on the GPU, as streams with spare room. Each body has one range of the streams, with room to
/// grow. A body that outgrows its range moves to the end, and the ranges are packed only when the end is reached.
class ParticleStore {
public:
    struct Range {
        int first = 0, count = 0, capacity = 0;
    };

    explicit ParticleStore(gpu::Queue& queue) : queue_(queue), streams_(queue), staging_(queue) {}

    void add_body() { ranges_.emplace_back(); }
    void assign(int body, std::span<const Particle> particles);
    /// Takes a body's particles from a buffer of whole Particles.
    void assign(int body, const gpu::Buffer& staged, int first, int count);
    void append(int body, std::span<const Particle> particles);
    /// Returns a result that holds every `stride`th Particle from `first` on.
    gpu::Id read_back(int body, int first, int stride, int count);
    void close_gaps(const Gaps& gaps);

    const Range& range(int body) const { return ranges_[body]; }
    int total() const { return total_; }
    int capacity() const { return capacity_; }
    const gpu::Buffer& streams() const { return streams_; }
    size_t memory() const { return streams_.size() + staging_.size(); }

private:
    /// Loses the body's particles.
    void resize(int body, int count);
    /// Moves the ranges end to end into a new buffer, with room for `spare` more particles. `sources` has the old range
    /// of each body.
    void pack(std::span<const Range> sources, int spare);
    void copy(const gpu::Buffer& source, const gpu::Buffer& target, const ParticleCopy& copy);
    /// A large staging buffer is not kept.
    void trim_staging();

    gpu::Queue& queue_;
    gpu::Buffer streams_;
    gpu::Buffer staging_; ///< whole Particles
    Vector<Range> ranges_;
    int total_ = 0, end_ = 0, capacity_ = 0;
};

} // namespace ooze::gpu_goo
