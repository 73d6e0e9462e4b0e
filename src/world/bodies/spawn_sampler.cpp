#include "world/bodies/spawn_sampler.h"

#include <algorithm>

namespace ooze {
namespace crawl {
#include "crawl/trail_mark.glsl"
} // namespace crawl

using particles::SpawnPoint;

SpawnSampler::~SpawnSampler() {
    for (const Sample& sample : samples_) {
        if (sample.result != 0) queue_->destroy(sample.result);
    }
}

void SpawnSampler::fetch(Sample& sample) {
    if (sample.result != 0) queue_->read(std::exchange(sample.result, 0), std::span(sample.particles));
}

void SpawnSampler::serialize(Archive& archive) {
    archive("random", random_);
    archive("fall_speed", fall_);
    archive("landing_speed", landing_);
    archive("splash_steps", splash_steps_);
    archive.each("samples", samples_, [&](Sample& sample) {
        fetch(sample);
        archive("cell_size", sample.cell_size);
        archive("is_late", sample.is_late);
        serialize_particles(archive, sample.particles);
    });
}

vec3 SpawnSampler::random_direction() {
    const float height = random_.between(-1, 1), turn = random_.between(0, 2 * float(kPi));
    return vec3(cos(turn), 0, sin(turn)) * sqrt(1 - height * height) + vec3(0, height, 0);
}

// Of a few hundred particles, the one nearest to an outside point is close to the surface.
SpawnSampler::Seeds SpawnSampler::on_surface(GooBodies& goos, int goo, dvec3 origin, int seed_count) {
    constexpr int kSampled = 512;
    constexpr size_t kLatency = 2; // steps after which a GPU's sample can be read without waiting
    const int stride = divide_up(goos[goo].particles, kSampled), count = goos[goo].particles / stride;
    const auto first = int(random_.between(0, 1) * (float(stride) - 0.01f));
    samples_.push_back(
        {goos.solver().sample(goo, first, stride, count), goos[goo].body.cell_size, goos.solver().latency() > 0});
    if (samples_.front().is_late && samples_.size() <= kLatency) return {};
    const auto late = float(double(samples_.size() - 1) * OOZE_STEP_SECONDS);
    Sample sample = std::move(samples_.front());
    samples_.pop_front();
    fetch(sample);

    Vector<vec3> positions;
    positions.reserve(sample.particles.size());
    Box<float> bounds;
    for (const Particle& particle : sample.particles)
        bounds.include(positions.emplace_back(
            (lattice_position(particle) + dvec3(late * velocity_of(particle))) * sample.cell_size - origin));
    const auto depth = float(0.08 * goos[goo].body.radius);
    Seeds spawn_points(seed_count);
    for (SpawnPoint& seed : spawn_points) {
        const vec3 outside = bounds.center() + 0.87f * (bounds.size() + depth) * random_direction();
        const vec3 nearest =
            std::ranges::min(positions, {}, [&](vec3 position) { return dot(position - outside, position - outside); });
        const vec3 normal = normalize_or(outside - nearest, {0, 1, 0});
        seed = {.position = nearest + depth * normal, .scatter = depth, .normal = normal, .is_live = 1};
    }
    return spawn_points;
}

SpawnSampler::Seeds SpawnSampler::in_splash(GooBodies& goos, int goo, float impact, dvec3 origin, int seed_count) {
    constexpr int kSplashSteps = 4;
    const GooMotion motion = goos.solver().settled_motion(goo);
    const vec3 up = normalize_or(-vec3(goos.goo_commands(goo).gravity), {0, 1, 0});
    const double fall = std::exchange(fall_, motion.grounded ? 0 : -dot(motion.velocity, dvec3(up)));
    if (motion.grounded && fall >= impact) {
        landing_ = fall;
        splash_steps_ = kSplashSteps;
    }
    if (splash_steps_ == 0) return {};
    --splash_steps_;
    const vec3 half = motion.bounds.size() / 2.0,
               foot = vec3(motion.bounds.center() - origin) - 0.85f * up * dot(half, abs(up));
    Seeds spawn_points(seed_count);
    for (SpawnPoint& seed : spawn_points) {
        const vec3 outward = normalize_or(project_on_plane(random_direction(), up), up);
        const vec3 direction = normalize(outward + random_.between(0.4f, 1.8f) * up);
        seed = {.position = foot + 0.85f * half * outward,
                .scatter = 0.1f * float(goos[goo].body.radius),
                .velocity = direction * float(0.75 * landing_) + project_on_plane(motion.velocity, up),
                .normal = direction,
                .is_live = 1};
    }
    return spawn_points;
}

// A mark is chosen with probability proportional to its length times its freshness.
SpawnSampler::Seeds SpawnSampler::on_trail(const crawl::Trail& trail, double now, dvec3 origin, int seed_count) {
    Vector<crawl::TrailMark> marks;
    Vector<float> sums;
    trail.for_each_mark([&](const crawl::StoredTrailMark& laid) {
        const crawl::TrailMark& mark = marks.emplace_back(laid.seen_from(origin, now));
        sums.push_back((sums.empty() ? 0 : sums.back()) +
                       mark.span * crawl::freshness_of(mark.last_age, float(trail.settings().seconds)));
    });
    Seeds spawn_points(sums.empty() || sums.back() <= 0 ? 0 : seed_count);
    for (SpawnPoint& seed : spawn_points) {
        const crawl::TrailMark& mark =
            marks[std::lower_bound(sums.begin(), sums.end() - 1, random_.between(0, sums.back())) - sums.begin()];
        seed = {.position = mark.start + crawl::point_on(mark, random_.between(0, 1)),
                .scatter = 0.6f * mark.half_width,
                .normal = mark.last_up,
                .is_live = 1};
    }
    return spawn_points;
}

} // namespace ooze
