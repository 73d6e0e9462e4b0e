#include "goo/particles.h"

#include <algorithm>

#include "core/error.h"
#include "core/random.h"

namespace ooze {
namespace {

constexpr float kSpacing = 0.5f; // cells between particles
constexpr float kJitter = 0.05f; // cells; breaks the lattice's symmetry without roughening the surface

/// A point of the sampling lattice. Sorts with the deepest inside the shape first.
struct LatticeSample {
    float signed_distance; ///< the shape's field, which is negative inside
    int index;             ///< linear index in the lattice
    auto operator<=>(const LatticeSample&) const = default;
};

/// Samples the shape on a cubic lattice with one point per particle's volume. Returns the integer coordinates of the
/// `count` points that lie deepest inside.
Vector<ivec3> deepest_points(const ImplicitShape& shape, int count) {
    const double volume = measure_volume(shape);
    const vec3 size = shape.bounds.size();
    const auto spacing = float(std::cbrt(volume / count));
    const ivec3 resolution = ivec3(size / spacing) + 3;
    const auto point = [&](int i) {
        return ivec3(i % resolution.x, i / resolution.x % resolution.y, i / (resolution.x * resolution.y));
    };
    const auto keep_deepest = [&](Vector<LatticeSample>& samples) {
        Vector<LatticeSample> ranked = samples;
        std::nth_element(ranked.begin(), ranked.begin() + count - 1, ranked.end());
        std::erase_if(samples, [&](const LatticeSample& sample) { return ranked[count - 1] < sample; });
    };
    if (double(resolution.x) * resolution.y * resolution.z > 1e9) {
        throw Error(OOZE_BAD_ARGUMENT, "the shape is too thin for this many particles; use larger cells", "shape");
    }
    Vector<LatticeSample> samples;
    // With a true distance, the points that are well outside need no ranking.
    const float band = shape.is_distance ? 2 * spacing : std::numeric_limits<float>::max();
    const vec3 middle = vec3(resolution - 1) / 2.0f;
    for (int z = 0, i = 0; z < resolution.z; ++z) {
        for (int y = 0; y < resolution.y; ++y) {
            for (int x = 0; x < resolution.x; ++x, ++i) {
                const float distance = shape.field(shape.bounds.center() + (vec3(ivec3(x, y, z)) - middle) * spacing);
                if (distance < band) samples.push_back({distance, i});
                if (samples.size() == size_t(count) * 3) keep_deepest(samples); // bounds the memory
            }
        }
    }
    keep_deepest(samples);
    Vector<ivec3> points(samples.size());
    std::ranges::transform(samples, points.begin(), point, &LatticeSample::index);
    return points;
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
    Random random(seeding.seed);
    Vector<dvec3> positions;
    positions.reserve(seeding.count);
    dvec3 sum(0);
    for (const ivec3& point : deepest_points(shape, seeding.count)) {
        vec3 jittered = vec3(point) * kSpacing;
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
