#include "goo/regroup.h"

#include <algorithm>
#include <glm/gtc/bitfield.hpp>

#include "goo/particle_density.h"
#include "goo/particles.h"

namespace ooze {
namespace {

constexpr double kTouchingCells = 1.5; // bodies that press on each other keep their particles about one cell apart

void place_at(Particle& particle, dvec3 lattice_position) {
    const Particle placed = particle_at(lattice_position);
    particle.position = placed.position;
    particle.bin = ivec4(ivec3(placed.bin), particle.bin.w);
}

/// A site that may gain or lose a particle.
struct Candidate {
    float fill;
    int particle;
    vec3 step; ///< cells from the particle

    bool operator<(const Candidate& other) const {
        return std::tie(fill, particle, step.x, step.y, step.z) <
               std::tie(other.fill, other.particle, other.step.x, other.step.y, other.step.z);
    }
};

/// The free sites that are half a cell from a particle, and outside the surface.
Vector<Candidate> free_sites(const ParticleSet& particle_set, const GooLevelQuery& level_query) {
    constexpr float kFullestSite = 0.55f, kFullestParent = 0.85f;
    const ParticleDensity density(particle_set.particles);
    const auto site_of = [](dvec3 place) { return ivec4(floor(2.0 * place), 0); };
    cpu::BlockTable taken;
    Vector<Candidate> sites;
    for (int i = 0; const Particle& particle : particle_set.particles) {
        if (density.fill_near(i++, particle.position) > kFullestParent) continue;
        taken.find_or_add(site_of(lattice_position(particle)));
        for (int side = 0; side < 6; ++side) {
            const vec3 step = mat3(side < 3 ? 0.5f : -0.5f)[side % 3];
            const float fill = density.fill_near(i - 1, particle.position + step);
            if (fill <= kFullestSite) sites.push_back({fill, i - 1, step});
        }
    }
    std::erase_if(sites, [&](const Candidate& site) {
        const dvec3 from = lattice_position(particle_set.particles[site.particle]), step = site.step;
        if (taken.find(site_of(from + step)) >= 0 ||
            !level_query.is_clear(from * particle_set.cell_size, (from + 2.0 * step) * particle_set.cell_size))
            return true;
        taken.find_or_add(site_of(from + step));
        return false;
    });
    return sites;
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
    return GooLevelQuery::within(bounds_of(particle_set).grown(margin + cell_size), level, cell_size, layers);
}

} // namespace

size_t resampled_count(const ParticleSet& particle_set, double cell_size) {
    return size_t(max(particles_in(volume_of(particle_set.particles.size(), particle_set.cell_size), cell_size), 1.0));
}

// Picks particles evenly along a Z-order curve, which spreads the picks better than chance. If the cells shrink, a
// particle is picked many times. Its copies are spread, in opposite pairs, over the original's extent less their own.
Vector<Particle> resampled(const ParticleSet& particle_set, double cell_size, const Level& level, Layers layers) {
    constexpr dvec3 kEvenStep(0.8191725134, 0.6710436067, 0.5497004779); // the powers of 1 / x, for x^4 = x + 1
    if (particle_set.cell_size == cell_size) return particle_set.particles;
    const double scale = particle_set.cell_size / cell_size;
    Vector<std::pair<uint64_t, size_t>> curve(particle_set.particles.size());
    for (size_t i = 0; i < curve.size(); ++i) {
        const glm::i64vec3 site = floor(2 * scale * lattice_position(particle_set.particles[i]));
        curve[i] = {glm::bitfieldInterleave(uint16_t(site.x), uint16_t(site.y), uint16_t(site.z)), i};
    }
    std::ranges::sort(curve);
    const GooLevelQuery level_query =
        level_query_around(particle_set, particle_set.cell_size, level, cell_size, layers);
    const double room = 0.5 * std::sqrt(max(std::pow(particle_set.cell_size, 2) - std::pow(cell_size, 2), 0.0));
    Vector<Particle> picks(resampled_count(particle_set, cell_size));
    for (size_t i = 0; i < picks.size(); ++i) {
        picks[i] = particle_set.particles[curve[(2 * i + 1) * curve.size() / (2 * picks.size())].second];
        const dvec3 place = lattice_position(picks[i]) * particle_set.cell_size;
        const size_t pair = i / 2;
        const dvec3 spread = (fract(kEvenStep * double(pair)) - 0.5) * (i % 2 == 0 ? room : -room);
        const bool is_spread = room > 0 && level_query.is_clear(place, place + 1.2 * spread);
        place_at(picks[i], (is_spread ? place + spread : place) / cell_size);
        for (vec4& row : picks[i].motion) row.w *= float(scale);
    }
    return picks;
}

void add_layer(ParticleSet& particle_set, size_t max_count, const Level& level, Layers layers) {
    const double cell_size = particle_set.cell_size;
    Vector<Candidate> sites =
        free_sites(particle_set, level_query_around(particle_set, cell_size, level, cell_size, layers));
    // Filling every site would grow the body into a diamond, so only the fullest are taken.
    const size_t count = min(max_count, (sites.size() + 1) / 2);
    std::nth_element(sites.begin(), sites.end() - ptrdiff_t(count), sites.end());
    std::sort(sites.end() - ptrdiff_t(count), sites.end());
    particle_set.particles.reserve(particle_set.particles.size() + count);
    for (const Candidate& site : std::span(sites).last(count)) {
        Particle added = particle_set.particles[site.particle];
        added.position += site.step;
        particle_set.particles.push_back(rebinned(added));
    }
}

void remove_layer(ParticleSet& particle_set, size_t max_count) {
    Vector<Particle>& particles = particle_set.particles;
    const ParticleDensity density(particles);
    Vector<std::pair<float, int>> fills(particles.size());
    for (int i = 0; i < int(fills.size()); ++i) fills[i] = {density.fill_near(i, particles[i].position), i};
    const size_t count = min(max_count, size_t(2 * std::pow(double(fills.size()), 2.0 / 3)));
    std::ranges::nth_element(fills, fills.begin() + ptrdiff_t(count));
    for (const auto& [fill, index] : std::span(fills).first(count)) particles[index].volume = 0;
    std::erase_if(particles, [](const Particle& particle) { return particle.volume == 0; });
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

bool move_into_sight(std::span<Particle> particles, double cell_size, dvec3 center, const GooLevelQuery& level_query) {
    constexpr double kReach = 8; // cells
    bool has_moved = false;
    // A ball of free space that is in sight. Particles are sorted by bin, so the next few are mostly in it.
    dvec3 seen = center;
    double clearance = 0;
    for (Particle& particle : particles) {
        const dvec3 place = lattice_position(particle) * cell_size;
        if (dot(place - seen, place - seen) < clearance * clearance) continue;
        if (level_query.is_clear(center, place)) {
            seen = place;
            clearance = max(level_query.clearance(place, kReach * cell_size), 0.0);
            continue;
        }
        place_at(particle, level_query.in_sight_of(center, place) / cell_size);
        has_moved = true;
    }
    return has_moved;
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
