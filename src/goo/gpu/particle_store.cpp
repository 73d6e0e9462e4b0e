#include "goo/gpu/particle_store.h"

#include "ooze_shaders.h"

namespace ooze::gpu_goo {

static_assert(sizeof(Particle) == (kLocationSize + kMotionSize + kStrainSize) * sizeof(vec4));

void ParticleStore::resize(int body, int count) {
    Range& range = ranges_[body];
    const int old_count = std::exchange(range.count, count);
    total_ += count - old_count;
    if (count <= range.capacity && count >= range.capacity / 2) return;
    // Only a body that has grown is likely to grow again.
    range.capacity = old_count > 0 && count > old_count ? count + count / 4 : count;
    if (count < old_count) return;
    if (end_ + range.capacity <= capacity_) {
        range.first = std::exchange(end_, end_ + range.capacity);
        return;
    }
    Vector<Range> sources = ranges_;
    sources[body].count = 0;
    pack(sources, ranges_.size() > 1 ? total_ / 8 : 0);
}

void ParticleStore::assign(int body, std::span<const Particle> particles) {
    if (particles.empty()) return resize(body, 0);
    staging_.assign(particles);
    assign(body, staging_, 0, int(particles.size()));
    trim_staging();
}

void ParticleStore::assign(int body, const gpu::Buffer& staged, int first, int count) {
    resize(body, count);
    copy(staged, streams_, {first, 1, 0, count, ranges_[body].first, capacity_, body});
}

void ParticleStore::append(int body, std::span<const Particle> particles) {
    Range& range = ranges_[body];
    const auto added = int(particles.size());
    if (range.count + added > range.capacity) {
        range.capacity = (range.count + added) * 3 / 2;
        pack(Vector<Range>(ranges_), 0);
    }
    staging_.reserve(particles.size_bytes());
    queue_.upload(staging_.id(), 0, std::as_bytes(particles));
    copy(staging_, streams_, {0, 1, 0, added, range.first + range.count, capacity_, body});
    range.count += added;
    total_ += added;
}

gpu::Id ParticleStore::read_back(int body, int first, int stride, int count) {
    staging_.reserve(count * sizeof(Particle));
    copy(streams_, staging_, {ranges_[body].first + first, stride, capacity_, count, 0, 0, body});
    const gpu::Id result = queue_.read_back(staging_.id(), 0, count * sizeof(Particle));
    trim_staging();
    return result;
}

void ParticleStore::close_gaps(const Gaps& gaps) {
    gaps.close(ranges_);
    total_ = 0;
    for (const Range& range : ranges_) total_ += range.count;
    pack(Vector<Range>(ranges_), 0);
}

void ParticleStore::pack(std::span<const Range> sources, int spare) {
    end_ = 0;
    for (Range& range : ranges_) range.first = std::exchange(end_, end_ + range.capacity);
    const int old_capacity = std::exchange(capacity_, end_ + spare);
    gpu::Buffer packed(queue_);
    packed.resize(capacity_ * sizeof(Particle));
    for (int body = 0; body < int(ranges_.size()); ++body)
        copy(streams_, packed,
             {sources[body].first, 1, old_capacity, sources[body].count, ranges_[body].first, capacity_, body});
    streams_.swap(packed);
}

void ParticleStore::copy(const gpu::Buffer& source, const gpu::Buffer& target, const ParticleCopy& copy) {
    if (copy.count == 0) return;
    queue_.dispatch(shaders::copy_particles_comp,
                    gpu::join(source.read_at(slot::particles), target.write_at(slot::copied_particles)), copy,
                    divide_up(copy.count, kGroupSize));
}

void ParticleStore::trim_staging() {
    constexpr size_t kMaxKeptBytes = 1 << 18;
    if (staging_.size() > kMaxKeptBytes) staging_.resize(0);
}

} // namespace ooze::gpu_goo
