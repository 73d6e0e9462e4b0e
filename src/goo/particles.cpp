#include "goo/particles.h"

#include <algorithm>

#include "core/error.h"
#include "core/random.h"

namespace ooze {
namespace {

constexpr float kSpacing = 0.5f; // cells between particles
constexpr float kJitter = 0.05f; // cells; breaks the lattice's symmetry without roughening the surface

struct Site {
    float depth;
    int index;
    auto operator<=>(const Site&) const = default;
};

/// The `count` points of a lattice that lie deepest in the shape, in lattice steps.
Vector<ivec3> deepest_points(const ImplicitShape& shape, int count) {
    const double volume = measure_volume(shape);
    const vec3 size = shape.bounds.size();
    const auto step = float(std::cbrt(volume / count));
    const ivec3 side = ivec3(size / step) + 3;
    const auto point = [&](int i) { return ivec3(i % side.x, i / side.x % side.y, i / (side.x * side.y)); };
    const auto keep_deepest = [&](Vector<Site>& sites) {
        std::nth_element(sites.begin(), sites.begin() + count, sites.end());
        sites.resize(count);
    };
    if (double(side.x) * side.y * side.z > 1e9) {
        throw Error(OOZE_BAD_ARGUMENT, "the shape is too thin for this many particles; use larger cells", "shape");
    }
    Vector<Site> sites;
    for (int i = 0; i < side.x * side.y * side.z; ++i) {
        sites.push_back({shape.field(shape.bounds.center() + (vec3(point(i)) - vec3(side - 1) / 2.0f) * step), i});
        if (sites.size() == size_t(count) * 3) keep_deepest(sites);
    }
    keep_deepest(sites);
    std::ranges::sort(sites, {}, &Site::index);
    Vector<ivec3> points(sites.size());
    std::ranges::transform(sites, points.begin(), point, &Site::index);
    return points;
}

} // namespace

Particle particle_at(dvec3 lattice_position) {
    const dvec3 block = floor((lattice_position - double(kBinLow)) / 4.0);
    Particle particle{};
    particle.position = lattice_position - 4.0 * block;
    particle.volume = 1;
    particle.bin = ivec4(ivec3(block), 0);
    particle.stretch = vec3(1);
    return particle;
}

Vector<Particle> seed_particles(const ImplicitShape& shape, const Seeding& seeding) {
    Random random(seeding.seed);
    Vector<dvec3> places;
    dvec3 sum(0);
    for (const ivec3& point : deepest_points(shape, seeding.count)) {
        vec3 place = vec3(point) * kSpacing;
        for (int axis = 0; axis < 3; ++axis) place[axis] += random.between(-kJitter, kJitter);
        sum += places.emplace_back(place);
    }
    const dvec3 shift = seeding.center / seeding.cell_size - sum / double(places.size());
    Vector<Particle> particles;
    particles.reserve(places.size());
    for (const dvec3& place : places) {
        Particle& particle = particles.emplace_back(particle_at(place + shift));
        for (int axis = 0; axis < 3; ++axis)
            particle.motion[axis].w = float(seeding.velocity[axis] / seeding.cell_size);
    }
    return particles;
}

} // namespace ooze
