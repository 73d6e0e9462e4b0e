#include "goo/particles.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "core/error.h"
#include "core/random.h"

namespace ooze {
namespace {

constexpr float kSpacing = 0.5f;      // cells between particles
constexpr float kJitter = 0.05f;      // cells; breaks the lattice's symmetry without roughening the surface
constexpr float kSureFraction = 0.7f; // of a shape's distance, which may be an estimate

/// A point of the sampling lattice. Sorts with the deepest inside the shape first.
struct LatticeSample {
    float signed_distance; ///< the shape's field, which is negative inside
    std::array<int, 3> zyx;
    auto operator<=>(const LatticeSample&) const = default;
};

/// Samples the shape on a cubic lattice with one point per particle's volume. Returns the
/// `count` points that lie deepest inside.
Vector<LatticeSample> deepest_points(const ImplicitShape& shape, int count, const mat3& axes) {
    const auto spacing = float(std::cbrt(measure_volume(shape) / count));
    const ivec3 resolution = ivec3(shape.bounds.size() / spacing) + 3;
    const vec3 half = vec3(resolution) / 2.0f, middle = vec3(1 - resolution % 2) / 2.0f;
    const auto keep_deepest = [&](Vector<LatticeSample>& samples) {
        Vector<LatticeSample> ranked = samples;
        std::nth_element(ranked.begin(), ranked.begin() + count - 1, ranked.end());
        std::erase_if(samples, [&](const LatticeSample& sample) { return ranked[count - 1] < sample; });
    };
    if (8.0 * half.x * half.y * half.z > 1e9) {
        throw Error(OOZE_BAD_ARGUMENT, "the shape is too thin for this many particles; use larger cells", "shape");
    }
    Vector<LatticeSample> samples;
    // With a true distance, the points that are well outside need no ranking.
    const float band = shape.is_distance ? 2 * spacing : std::numeric_limits<float>::max();
    const Box<double> box = {middle - half, middle + half};
    const int last_y = int(dot(abs(axes[1]), half)) + 1, last_z = int(dot(abs(axes[2]), half)) + 1;
    const auto reach = int(length(half)) + 1;
    for (int z = -last_z; z <= last_z; ++z) {
        for (int y = -last_y; y <= last_y; ++y) {
            const auto [enters, leaves] = box.cut(axes * vec3(ivec3(-reach, y, z)), axes[0], 2 * reach);
            if (enters > leaves) continue;
            float distance = 0;
            for (int x = int(std::ceil(enters)) - reach, known_until = x; x + reach <= leaves; ++x) {
                // Far from the surface, the next few points are surely on the same side, and their order does not
                // matter.
                if (x >= known_until) {
                    distance = shape.field(shape.bounds.center() + (axes * vec3(ivec3(x, y, z)) - middle) * spacing);
                    known_until =
                        x + 1 + (shape.is_distance ? int(kSureFraction * (abs(distance) - band) / spacing) : 0);
                }
                if (distance < band) samples.push_back({distance, {z, y, x}});
                if (samples.size() == size_t(count) * 3) keep_deepest(samples); // bounds the memory
            }
        }
    }
    keep_deepest(samples);
    return samples;
}

} // namespace

Particle particle_at(dvec3 grid_position) {
    // A particle is stored relative to its bin, which is the block of 4^3 nodes that puts the position in
    // [kBinLow, kBinLow + 4).
    const dvec3 block = floor((grid_position - double(kBinLow)) / 4.0);
    Particle particle{};
    particle.position = grid_position - 4.0 * block;
    particle.volume = particle.fill = 1;
    particle.bin = ivec4(ivec3(block), 0);
    particle.stretch = vec3(1); // the diagonal of the elastic strain tensor: the identity is unstrained
    return particle;
}

Vector<Particle> seed_particles(const ImplicitShape& shape, const Seeding& seeding) {
    const mat3 axes = mat3_cast(glm::angleAxis(seeding.is_oblique ? 1.02f : 0, normalize(vec3(1, 1.21f, 0.83f))));
    Random random(seeding.seed);
    Vector<dvec3> positions;
    positions.reserve(seeding.count);
    dvec3 sum(0);
    for (const LatticeSample& sample : deepest_points(shape, seeding.count, axes)) {
        vec3 jittered = axes * vec3(sample.zyx[2], sample.zyx[1], sample.zyx[0]) * kSpacing;
        for (int axis = 0; axis < 3; ++axis) jittered[axis] += random.between(-kJitter, kJitter);
        sum += positions.emplace_back(jittered);
    }
    // The offset, in cells, that moves the particles' centroid to the requested centre.
    const dvec3 shift = seeding.center / seeding.cell_size - sum / double(positions.size());
    Vector<Particle> particles;
    particles.reserve(positions.size());
    for (const dvec3& position : positions) {
        Particle& particle = particles.emplace_back(particle_at(position + shift));
        // The w of each row of `motion` is a component of the velocity, in cells per second.
        for (int axis = 0; axis < 3; ++axis)
            particle.motion[axis].w = float(seeding.velocity[axis] / seeding.cell_size);
    }
    return particles;
}

} // namespace ooze
