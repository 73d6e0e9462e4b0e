#include "particles/emitter.h"

#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

namespace ooze::particles {
namespace {

[[noreturn]] void throw_bad_setting(const char* setting, const std::string& why) {
    throw Error(OOZE_BAD_ARGUMENT, why, setting);
}

double grid_count(const OozeEmitterDef& def) { return double(def.grid[0]) * def.grid[1] * def.grid[2]; }

/// Particles born per second, lowered if needed to keep within `def.max`. Throws if there would be too many particles.
double rate_of(const OozeEmitterDef& def) {
    constexpr float kMaxSpawnedLifetime = 60; // s
    if (def.source == OOZE_FROM_GRID) {
        if (const int max_count = def.max > 0 ? def.max : kMaxCount; grid_count(def) > max_count)
            throw_bad_setting("grid", fmt::format("the grid has {:.0f} particles, but may have at most {}",
                                                  grid_count(def), max_count));
        return 0;
    }
    if (def.source > OOZE_FROM_INSIDE && def.lifetime > kMaxSpawnedLifetime)
        throw_bad_setting(
            "lifetime",
            fmt::format("lifetime is {:g} but must be at most {} s for particles from a surface, a splash or a trail",
                        def.lifetime, kMaxSpawnedLifetime));
    if (def.max > 0) return min(double(def.rate), def.max / double(def.lifetime));
    if (double(def.rate) * def.lifetime <= kMaxCount + 0.5) return def.rate;
    throw_bad_setting(
        "rate",
        fmt::format(
            "rate times lifetime is {:.0f} particles, but an emitter may have at most {}; lower one, or set max",
            double(def.rate) * def.lifetime, kMaxCount));
}

/// Validates and copies the colour gradient. The default fades in and out; grids and splashes skip the fade in.
void copy_gradient(const OozeEmitterDef& def, EmitterState& emitter_state) {
    constexpr std::array<OozeColorKey, 4> kFade = {
        {{0, {1, 1, 1, 0}}, {0.2f, {1, 1, 1, 1}}, {0.7f, {1, 1, 1, 1}}, {1, {1, 1, 1, 0}}}};
    if (def.key_count > kMaxGradientKeys || (def.key_count > 0 && def.gradient == nullptr))
        throw_bad_setting("gradient", fmt::format("a gradient must have at most {} keys", kMaxGradientKeys));
    const bool starts_bright = def.source == OOZE_FROM_GRID || def.source == OOZE_FROM_SPLASH;
    float last = 0;
    for (const OozeColorKey& key :
         def.key_count > 0 ? std::span(def.gradient, def.key_count) : std::span(kFade).subspan(starts_bright ? 1 : 0)) {
        const vec4 color = glm::make_vec4(key.color);
        if (!(key.time >= std::exchange(last, key.time) && key.time <= 1) ||
            !all(greaterThanEqual(color, vec4(0)) && lessThanEqual(color, vec4(1e4f))))
            throw_bad_setting("gradient",
                              "a gradient's times must rise from 0 to 1, and its colours must be from 0 to 1e4");
        emitter_state.key_times[emitter_state.key_count / 4][emitter_state.key_count % 4] = key.time;
        emitter_state.key_colors[emitter_state.key_count++] = color;
    }
}

EmitterState initial_state_of(const OozeEmitterDef& def, vec3 gravity, uint32_t seed) {
    if (def.sizes[0] > def.sizes[1])
        throw_bad_setting("sizes",
                          fmt::format("the least size, {:g}, is above the greatest, {:g}", def.sizes[0], def.sizes[1]));
    EmitterState emitter_state = {.grid = load3(def.grid),
                                  .source = def.source,
                                  .gravity = def.gravity * gravity,
                                  .speed = def.speed,
                                  .min_cosine = cos(glm::radians(def.spread)),
                                  .frequency = def.noise_frequency,
                                  .noise_height = def.noise_amplitude * (1 - 0.5f * def.noise_abs),
                                  .sizes = glm::make_vec2(def.sizes),
                                  .height_offset = def.noise_amplitude * 0.5f * def.noise_abs,
                                  .curl = def.noise_curl,
                                  .lifetime = def.lifetime,
                                  .seed = seed,
                                  .color_a = glm::make_vec4(def.color_a),
                                  .color_b = glm::make_vec4(def.color_b)};
    copy_gradient(def, emitter_state);
    return emitter_state;
}

struct ParticleEvaluator {
    SpawnPoint spawn_point_at(int number) const { return spawn_points[number]; }
#include "particles/evaluate_particle.glsl"

    EmitterState emitter_state;
    std::span<const SpawnPoint> spawn_points;
    const std::function<vec3(int)>& anchor_at;
};

} // namespace

Emitter::Emitter(const OozeEmitterDef& given, vec3 gravity, uint32_t seed, dvec3 start)
    : def(given),
      state_(initial_state_of(def, gravity, seed)),
      births_(rate_of(def), def.lifetime, uses_spawn_points(), def.prewarm != 0),
      origin_(start) {
    place(load3(def.position), quaternion_from(def.orientation));
    if (!uses_spawn_points()) return;
    state_.spawn_ring_steps = births_.steps_in_life();
    spawn_points_.resize(size_t(state_.spawn_ring_steps) * clamp(births_.max_per_step(), 1, kMaxSpawnPointsPerStep));
    swept_bounds_.resize(state_.spawn_ring_steps);
}

void Emitter::place(dvec3 position, const glm::dquat& orientation) {
    const mat3 axes = mat3_cast(rotation_ = orientation);
    state_.up = axes[1];
    if (def.source > OOZE_FROM_GRID) return;
    const bool is_grid = def.source == OOZE_FROM_GRID;
    const vec3 sides = load3(def.scale) * (is_grid ? vec3(def.spacing) : load3(def.box));
    vec3 half(0);
    for (int i = 0; i < 3; ++i) {
        state_.axes[i] = vec4(axes[i] * sides[i], 0);
        half += abs(axes[i]) * (0.5f * sides[i] * float(is_grid ? def.grid[i] - 1 : 1));
    }
    origin_ = position;
    spawn_bounds_ = {-half, half};
}

void Emitter::step() {
    ++steps_;
    births_.step();
}

void Emitter::record_spawn_points(std::span<const SpawnPoint> spawn_points) {
    const bool prewarms = !spawn_points.empty() && needs_prewarm();
    is_prewarmed_ = is_prewarmed_ || prewarms;
    const int count = spawn_points_per_step();
    Box<float> swept;
    for (const SpawnPoint& point : spawn_points) {
        for (const vec3& corner : {point.position, point.position + point.velocity * def.lifetime})
            swept.include(Box<float>{corner, corner}.grown(2 * point.scatter));
    }
    for (int i = 0; i < (prewarms ? state_.spawn_ring_steps : 1); ++i) {
        state_.newest_step = int(spawn_steps_recorded_++ % state_.spawn_ring_steps);
        swept_bounds_[state_.newest_step] = swept;
        for (int j = 0; j < count; ++j)
            spawn_points_[state_.newest_step * count + j] = spawn_points.empty()
                                                                ? SpawnPoint{.normal = {0, 1, 0}}
                                                                : spawn_points[(i * count + j) % spawn_points.size()];
    }
    spawn_bounds_ = {};
    for (const Box<float>& each : swept_bounds_) spawn_bounds_.include(each);
}

void Emitter::follow_goo(const Box<double>& bounds, int particles) {
    state_.anchor_count = particles;
    if (particles > 0) {
        origin_ = bounds.center();
        spawn_bounds_ = {bounds.low - origin_, bounds.high - origin_};
    }
}

EmitterState Emitter::emitter_state(double lead) const {
    EmitterState now = state_;
    births_.describe(now);
    now.spawn_points_per_step = spawn_points_per_step();
    now.newest_age -= float(lead);
    if (def.source == OOZE_FROM_GRID) now.count = int(grid_count(def));
    if (spawn_bounds_.low.x > spawn_bounds_.high.x || (def.source == OOZE_FROM_INSIDE && now.anchor_count == 0))
        now.count = 0;
    // The noise's scrolled position is split into a lattice node and a small remainder, to keep floats precise.
    // Three times any integer vector is a node of the noise's lattice.
    const dvec3 scrolled = (origin_ + dvec3(load3(def.noise_speed)) * (double(steps_) * OOZE_STEP_SECONDS - lead)) *
                           double(def.noise_frequency);
    const dvec3 node_over_three = round(scrolled / 3.0);
    now.noise_position = scrolled - 3.0 * node_over_three;
    now.noise_origin =
        glm::vec<3, int64_t>(3.0 * node_over_three + (node_over_three.x + node_over_three.y + node_over_three.z));
    return now;
}

int Emitter::count() const {
    if (!uses_spawn_points()) return emitter_state().count;
    int count = 0;
    for (int ago = 0; ago < state_.spawn_ring_steps; ++ago) {
        const size_t step = (state_.newest_step - ago + state_.spawn_ring_steps) % state_.spawn_ring_steps;
        if (spawn_points_[step * spawn_points_per_step()].is_live != 0) count += births_.count_from(ago);
    }
    return count;
}

Box<double> Emitter::bounds() const {
    if (spawn_bounds_.low.x > spawn_bounds_.high.x) return {origin_, origin_};
    const bool is_permanent = def.source == OOZE_FROM_GRID;
    const float life = is_permanent ? 0 : def.lifetime;
    Box<float> box = spawn_bounds_.grown(kMaxCurl * def.noise_curl * (is_permanent ? 1 : life));
    const auto sweep = [&](vec3 by) {
        box.low += min(by, 0.0f);
        box.high += max(by, 0.0f);
    };
    sweep(0.5f * life * life * state_.gravity);
    if (uses_spawn_points() || def.spread > 0)
        box = box.grown(abs(def.speed) * life);
    else
        sweep(def.speed * life * state_.up);
    box.low.y += state_.height_offset - abs(state_.noise_height);
    box.high.y += state_.height_offset + abs(state_.noise_height);
    // The factors are half the diagonal of a unit square and of a unit cube.
    box = box.grown(def.sizes[1] * (def.draw == OOZE_DRAW_BILLBOARD ? 0.71f : 0.87f));
    return {origin_ + dvec3(box.low), origin_ + dvec3(box.high)};
}

Vector<OozeMote> Emitter::motes(const std::function<vec3(int)>& anchor_at) const {
    ParticleEvaluator evaluator = {emitter_state(), spawn_points_, anchor_at};
    Vector<OozeMote> motes;
    for (int rank = evaluator.emitter_state.count - 1; rank >= 0; --rank) {
        const EmittedParticle particle = evaluator.particle_at(rank);
        if (particle.size < 0) continue;
        const dvec3 at = origin_ + dvec3(particle.position);
        motes.push_back({{at.x, at.y, at.z},
                         {particle.color.r, particle.color.g, particle.color.b, particle.color.a},
                         particle.size,
                         evaluator.age_of(rank)});
    }
    return motes;
}

void serialize_struct(auto& archive, SpawnPoint& point) {
    archive("position", point.position);
    archive("scatter", point.scatter);
    archive("velocity", point.velocity);
    archive("normal", point.normal);
    archive("is_live", point.is_live);
}

void Emitter::serialize(Archive& archive) {
    archive("is_paused", is_paused);
    // The constructor has worked out the other parameters from the definition.
    archive.object("parameters", [&] {
        archive("axes", state_.axes);
        archive("gravity", state_.gravity);
        archive("up", state_.up);
        archive("seed", state_.seed);
        archive("key_count", state_.key_count);
        archive("anchor_count", state_.anchor_count);
        archive("newest_step", state_.newest_step);
        archive("spawn_ring_steps", state_.spawn_ring_steps);
        archive("key_colors", state_.key_colors);
        archive("key_times", state_.key_times);
    });
    archive.streams("spawn_points", spawn_points_);
    archive("births", births_);
    archive("origin", origin_);
    archive("orientation", rotation_);
    archive("steps", steps_);
    archive("spawn_steps_recorded", spawn_steps_recorded_);
    archive("swept_bounds", swept_bounds_);
    archive("spawn_bounds", spawn_bounds_);
    archive("is_prewarmed", is_prewarmed_);
    archive.expect(state_.key_count > 0 && state_.key_count <= kMaxGradientKeys && spawn_steps_recorded_ >= 0);
    archive.expect(!uses_spawn_points() ||
                   (is_within(state_.newest_step, 1, swept_bounds_.size()) &&
                    size_t(state_.spawn_ring_steps) == swept_bounds_.size() && spawn_points_per_step() > 0));
}

} // namespace ooze::particles
