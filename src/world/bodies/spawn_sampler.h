#pragma once

#include "core/containers.h"
#include "core/random.h"
#include "particles/emitter.h"
#include "world/bodies/trails.h"

namespace ooze {

/// Finds where one emitter's particles are born on goo or a trail. Each gives a step's seeds from an origin, or none.
class SpawnSampler {
public:
    using Seeds = Vector<particles::Seed>;

    SpawnSampler(gpu::Queue* queue, uint32_t seed) : queue_(queue), random_(seed) {}
    ~SpawnSampler();
    SpawnSampler(const SpawnSampler&) = delete;
    SpawnSampler& operator=(const SpawnSampler&) = delete;

    Seeds on_surface(Goos& goos, int goo, dvec3 origin, int seed_count);
    /// `impact` is the least speed that splashes.
    Seeds in_splash(Goos& goos, int goo, float impact, dvec3 origin, int seed_count);
    Seeds on_trail(const crawl::Trail& trail, double now, dvec3 origin, int seed_count);
    void serialize(Archive& archive);

private:
    struct Sample : ParticleSample {
        double cell_size;
        bool is_late; ///< it comes from a GPU
    };

    void fetch(Sample& sample);
    vec3 random_direction();

    gpu::Queue* queue_;
    Random random_;
    Deque<Sample> samples_;
    double fall_ = 0, landing_ = 0; ///< speeds
    int splash_steps_ = 0;          ///< that are left
};

} // namespace ooze
