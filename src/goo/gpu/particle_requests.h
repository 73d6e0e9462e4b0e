#pragma once

#include "goo/gpu/particle_store.h"
#include "goo/solver.h"

namespace ooze::gpu_goo {

/// The read-backs of one body's particles that are under way. See GooSolver::recent_particles().
class ParticleRequests {
public:
    /// Starts this step's read-back, and returns that of `latency` steps ago.
    std::optional<Vector<Particle>> exchange(gpu::Queue& queue, ParticleStore& store, int body, int latency) {
        if (requests_.empty() || requests_.back().age > 0) {
            const int count = store.range(body).count;
            requests_.push_back({0, count, {{}, store.read_back(body, 0, 1, count)}});
        }
        const Request& oldest = requests_.front();
        if (oldest.age != latency || (oldest.sample.result != 0 && !queue.should_read(oldest.sample.result))) return {};
        return fetch(queue, requests_.front());
    }

    void end_step(gpu::Queue& queue, int latency) {
        for (Request& request : requests_) ++request.age;
        if (requests_.empty() || requests_.front().age <= latency) return;
        queue.destroy(requests_.front().sample.result);
        requests_.erase(requests_.begin());
    }

    void cancel(gpu::Queue& queue) {
        for (const Request& request : requests_) queue.destroy(request.sample.result);
        requests_.clear();
    }

    void serialize(Archive& archive, gpu::Queue& queue, int particles) {
        archive.each("particle_requests", requests_, [&](Request& request) {
            archive("age", request.age);
            serialize_particles(archive, fetch(queue, request));
            archive.expect(!request.sample.particles.empty() && std::ssize(request.sample.particles) <= particles);
        });
    }

private:
    struct Request {
        int age = 0; ///< in steps
        int count = 0;
        ParticleSample sample;
    };

    static Vector<Particle>& fetch(gpu::Queue& queue, Request& request) {
        if (request.sample.result == 0) return request.sample.particles;
        request.sample.particles.resize(request.count);
        queue.read(request.sample.result, std::span(request.sample.particles));
        request.sample.result = 0;
        return request.sample.particles;
    }

    Vector<Request> requests_; ///< oldest first
};

} // namespace ooze::gpu_goo
