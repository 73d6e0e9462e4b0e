#pragma once

#include "core/containers.h"
#include "core/random.h"
#include "particles/emitter.h"
#include "world/bodies/trail_instances.h"

namespace ooze {

/// Chooses where one emitter's particles spawn on goo or a trail. Each method returns one step's seeds relative to
/// `origin`, and may return none.
class SpawnSampler {
public:
    using Seeds = Vector<particles::SpawnPoint>;

    SpawnSampler(gpu::Queue* queue, uint32_t seed) : queue_(queue), random_(seed) {}
    ~SpawnSampler();
    SpawnSampler(const SpawnSampler&) = delete;
    SpawnSampler& operator=(const SpawnSampler&) = delete;

    Seeds on_surface(GooBodies& goos, int goo, dvec3 origin, int seed_count);
    /// `impact` is the minimum landing speed that splashes, in m/s.
    Seeds in_splash(GooBodies& goos, int goo, float impact, dvec3 origin, int seed_count);
    Seeds on_trail(const crawl::Trail& trail, double now, dvec3 origin, int seed_count);
    void serialize(Archive& archive);

private:
    struct Sample : ParticleSample {
        double cell_size;
        bool is_late; ///< the sample comes from a GPU
    };

    void fetch(Sample& sample);
    vec3 random_direction();

    gpu::Queue* queue_;
    Random random_;
    Deque<Sample> samples_;
    double fall_ = 0, landing_ = 0; ///< the goo's fall speed now and at its last landing, m/s
    int splash_steps_ = 0;          ///< steps left in the current splash
};

} // namespace ooze
