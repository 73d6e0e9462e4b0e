#include "goo/regroup.h"

#include <algorithm>

#include "core/error.h"
#include "goo/coarse_density_grid.h"
#include "goo/cpu/block_table.h"
#include "goo/goo_level_query.h"
#include "goo/particles.h"

namespace ooze {
namespace {

constexpr double kTouchingCells = 1.5; // bodies that press on each other keep their particles about one cell apart

void place_at(Particle& particle, dvec3 lattice_position) {
    const Particle placed = particle_at(lattice_position);
    particle.position = placed.position;
    particle.bin = placed.bin;
}

/// A site that may gain or lose a particle. `crowding` is the fill at the site.
struct Candidate {
    float crowding;
    size_t particle;
    dvec3 place; ///< in cells
};

/// Adds up to `limit` particles, half a cell from existing ones, at the fullest sites that still have room.
void add_layer(ParticleSet& particle_set, size_t limit, const GooLevelQuery& level_query) {
    constexpr float kFullest = 0.55f;
    const CoarseDensityGrid density_grid(particle_set.particles, 1);
    const auto site_of = [](dvec3 place) { return ivec4(floor(2.0 * place), 0); };
    cpu::BlockTable taken;
    for (const Particle& particle : particle_set.particles) taken.find_or_add(site_of(lattice_position(particle)));
    Vector<Candidate> found;
    for (size_t i = 0; i < particle_set.particles.size(); ++i) {
        const dvec3 from = lattice_position(particle_set.particles[i]);
        for (int side = 0; side < 6; ++side) {
            const dvec3 step = glm::dmat3(side < 3 ? 0.5 : -0.5)[side % 3];
            if (taken.find(site_of(from + step)) >= 0) continue;
            const float fill = density_grid.fill_at(from + step);
            if (fill > kFullest ||
                !level_query.is_clear(from * particle_set.cell_size, (from + 2.0 * step) * particle_set.cell_size))
                continue;
            taken.find_or_add(site_of(from + step));
            found.push_back({fill, i, from + step});
        }
    }
    std::ranges::stable_sort(found, std::greater(), &Candidate::crowding);
    // Filling every site would grow the body into a diamond.
    found.resize(min(limit, (found.size() + 1) / 2));
    for (const Candidate& site : found) {
        Particle added = particle_at(site.place);
        for (int axis = 0; axis < 3; ++axis) added.motion[axis] = particle_set.particles[site.particle].motion[axis];
        particle_set.particles.push_back(added);
    }
}

/// Removes up to `limit` particles, those with the least goo around them. The rest keep their order.
void remove_layer(ParticleSet& particle_set, size_t limit) {
    const CoarseDensityGrid density_grid(particle_set.particles, 1);
    Vector<Candidate> found;
    for (const Particle& particle : particle_set.particles)
        found.push_back({density_grid.fill_at(lattice_position(particle)), found.size(), {}});
    std::ranges::stable_sort(found, {}, &Candidate::crowding);
    const auto layer = size_t(2 * std::pow(double(found.size()), 2.0 / 3));
    for (const Candidate& site : std::span(found).first(min(limit, layer)))
        particle_set.particles[site.particle].volume = 0;
    std::erase_if(particle_set.particles, [](const Particle& particle) { return particle.volume == 0; });
}

Box<double> bounds_of(const ParticleSet& particle_set) {
    Box<double> bounds;
    for (const Particle& particle : particle_set.particles)
        bounds.include(lattice_position(particle) * particle_set.cell_size);
    return bounds;
}

/// A query of the colliders within `margin` metres of the particles.
GooLevelQuery level_query_around(const ParticleSet& particle_set, double margin, const Level& level, double cell_size,
                                 Layers layers) {
    Vector<int> near;
    level.find(bounds_of(particle_set).grown(margin + cell_size), near);
    return {level, near, cell_size, layers};
}

} // namespace

// Picks particles evenly along a Z-order curve, which spreads the picks better than chance. If the cells shrink, a
// particle is picked many times. Its copies are spread, in opposite pairs, over the original's extent less their own.
Vector<Particle> resampled(const ParticleSet& particle_set, double cell_size, const Level& level, Layers layers) {
    constexpr dvec3 kEvenStep(0.8191725134, 0.6710436067, 0.5497004779); // the powers of 1 / x, for x^4 = x + 1
    if (particle_set.cell_size == cell_size) return particle_set.particles;
    const double scale = particle_set.cell_size / cell_size;
    Vector<std::pair<uint64_t, size_t>> curve(particle_set.particles.size());
    for (size_t i = 0; i < curve.size(); ++i) {
        const glm::i64vec3 site = floor(2 * scale * lattice_position(particle_set.particles[i]));
        curve[i] = {0, i};
        for (int bit = 0; bit < 63; ++bit) curve[i].first |= uint64_t(site[bit % 3] >> bit / 3 & 1) << bit;
    }
    std::ranges::sort(curve);
    const GooLevelQuery level_query =
        level_query_around(particle_set, particle_set.cell_size, level, cell_size, layers);
    const double room = 0.5 * std::sqrt(max(std::pow(particle_set.cell_size, 2) - std::pow(cell_size, 2), 0.0));
    Vector<Particle> picks(size_t(max(std::round(double(curve.size()) * scale * scale * scale), 1.0)));
    for (size_t i = 0; i < picks.size(); ++i) {
        picks[i] = particle_set.particles[curve[(2 * i + 1) * curve.size() / (2 * picks.size())].second];
        const dvec3 place = lattice_position(picks[i]) * particle_set.cell_size;
        const size_t pair = i / 2;
        const dvec3 spread = (fract(kEvenStep * double(pair)) - 0.5) * (i % 2 == 0 ? room : -room);
        place_at(picks[i], (level_query.is_clear(place, place + 1.2 * spread) ? place + spread : place) / cell_size);
        for (vec4& row : picks[i].motion) row.w *= float(scale);
    }
    return picks;
}

ParticleSet grown(ParticleSet particle_set, size_t count, const Level& level, Layers layers) {
    while (particle_set.particles.size() > count) remove_layer(particle_set, particle_set.particles.size() - count);
    while (particle_set.particles.size() < count) {
        const size_t before = particle_set.particles.size();
        add_layer(particle_set, count - before,
                  level_query_around(particle_set, 4 * particle_set.cell_size, level, particle_set.cell_size, layers));
        if (particle_set.particles.size() == before)
            throw Error(OOZE_BAD_ARGUMENT, "the goo has no room to grow by that volume", "volume");
    }
    return particle_set;
}

std::array<ParticleSet, 2> cut(const ParticleSet& whole, dvec3 point, dvec3 normal) {
    std::array<ParticleSet, 2> parts = {{{{}, whole.cell_size}, {{}, whole.cell_size}}};
    for (const Particle& particle : whole.particles) {
        parts[dot(lattice_position(particle) * whole.cell_size - point, normal) > 0 ? 1 : 0].particles.push_back(
            particle);
    }
    return parts;
}

void shift(ParticleSet& particle_set, dvec3 distance, dvec3 velocity) {
    for (Particle& particle : particle_set.particles) {
        if (distance != dvec3(0)) place_at(particle, lattice_position(particle) + distance / particle_set.cell_size);
        for (int axis = 0; axis < 3; ++axis) particle.motion[axis].w += float(velocity[axis] / particle_set.cell_size);
    }
}

bool are_touching(const ParticleSet& a, const ParticleSet& b, const Level& level, Layers layers) {
    const double range = kTouchingCells * max(a.cell_size, b.cell_size);
    const GooLevelQuery level_query = level_query_around(a, range, level, a.cell_size, layers);
    const auto site_of = [&](dvec3 place, ivec3 step) {
        const ivec3 site = ivec3(floor(place / range)) + step;
        return std::array{site.z, site.y, site.x};
    };
    using CellPoint = std::pair<std::array<int, 3>, dvec3>;
    const Box<double> around_b = bounds_of(b);
    Vector<CellPoint> sorted;
    Box<double> around_sorted;
    for (const Particle& particle : a.particles) {
        const dvec3 place = lattice_position(particle) * a.cell_size;
        if (!around_b.grown(range).overlaps({place, place})) continue;
        sorted.emplace_back(site_of(place, ivec3(0)), place);
        around_sorted.include(place);
    }
    std::ranges::sort(sorted, {}, &CellPoint::first);
    return std::ranges::any_of(b.particles, [&](const Particle& particle) {
        const dvec3 place = lattice_position(particle) * b.cell_size;
        for (int row = 0; row < 9 && around_sorted.grown(range).overlaps({place, place}); ++row) {
            const auto first = site_of(place, {-1, row % 3 - 1, row / 3 - 1}),
                       last = site_of(place, {1, row % 3 - 1, row / 3 - 1});
            for (auto it = std::ranges::lower_bound(sorted, first, {}, &CellPoint::first);
                 it != sorted.end() && it->first <= last; ++it) {
                if (distance(it->second, place) < range && level_query.is_clear(place, it->second)) return true;
            }
        }
        return false;
    });
}

ParticleSet joined(const ParticleSet& a, const ParticleSet& b, const Level& level, Layers layers) {
    const auto bulk = [](const ParticleSet& particle_set) {
        return double(particle_set.particles.size()) * std::pow(particle_set.cell_size, 3);
    };
    ParticleSet both = {{}, bulk(a) >= bulk(b) ? a.cell_size : b.cell_size};
    both.particles = resampled(a, both.cell_size, level, layers);
    const Vector<Particle> rest = resampled(b, both.cell_size, level, layers);
    both.particles.insert(both.particles.end(), rest.begin(), rest.end());
    return both;
}

} // namespace ooze
