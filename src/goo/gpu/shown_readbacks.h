#pragma once

#include "goo/gpu/particle_store.h"
#include "goo/solver.h"

namespace ooze::gpu_goo {

/// The read-backs of one body's particles for its mesh. Unlike ParticleRequests, they have no effect on later steps.
class ShownReadbacks {
public:
    /// False until the host has been given particles, and once those no longer resemble the body.
    bool is_shown = false;

    /// Starts a read-back, unless one has been started for this revision.
    void request(gpu::Queue& queue, ParticleStore& store, int body, const ParticleStamp& stamp) {
        keep_alive();
        if (std::exchange(requested_, stamp.revision) == stamp.revision) return;
        // Of the edits between two steps, only the last is shown.
        if (!readbacks_.empty() && readbacks_.back().age == 0) drop(queue, readbacks_.size() - 1, readbacks_.size());
        const int count = store.range(body).count;
        readbacks_.push_back({0, count, store.read_back(body, 0, 1, count), stamp});
        queue.submit();
    }

    /// Fetches the newest read-back that is at least `min_age` steps old, and drops the older ones.
    std::optional<ParticleStamp> take(gpu::Queue& queue, int min_age, Vector<Particle>& particles) {
        const size_t count = std::ranges::count_if(readbacks_, [&](const Readback& any) {
            return any.age >= min_age && (min_age == 0 || queue.should_read(any.result));
        });
        if (count == 0) return {};
        const Readback newest = readbacks_[count - 1];
        readbacks_[count - 1].result = 0;
        drop(queue, 0, count);
        particles.resize(newest.count);
        queue.read(newest.result, std::span(particles));
        return newest.stamp;
    }

    /// Notes that the host still shows the body. If it stops, what it has shown is soon outdated.
    void keep_alive() { idle_steps_ = 0; }

    void end_step(gpu::Queue& queue) {
        for (Readback& readback : readbacks_) ++readback.age;
        if (idle_steps_ < kMaxIdleSteps)
            ++idle_steps_;
        else
            cancel(queue);
    }

    void cancel(gpu::Queue& queue) {
        drop(queue, 0, readbacks_.size());
        requested_ = 0;
        is_shown = false;
    }

private:
    static constexpr int kMaxIdleSteps = 12;

    struct Readback {
        int age; ///< in steps
        int count;
        gpu::Id result;
        ParticleStamp stamp;
    };

    void drop(gpu::Queue& queue, size_t first, size_t end) {
        for (size_t i = first; i < end; ++i) queue.destroy(readbacks_[i].result);
        readbacks_.erase(readbacks_.begin() + ptrdiff_t(first), readbacks_.begin() + ptrdiff_t(end));
    }

    Vector<Readback> readbacks_; ///< oldest first
    uint64_t requested_ = 0;     ///< the revision of the last request
    int idle_steps_ = 0;         ///< since the host last asked
};

} // namespace ooze::gpu_goo
