#include "goo/placing.h"

#include <algorithm>

#include "goo/goo_level_query.h"
#include "goo/particles.h"

namespace ooze {
namespace {

constexpr size_t kSamples = 100;
constexpr double kToleratedFraction =
    0.1; // fraction of the body that may be in a wall; the rest of the body pulls that much out
constexpr double kSearchRadii = 20;

/// A sample of a body's particles, as offsets in metres from its centre, for testing positions against the level.
struct ShapeProbe {
    dvec3 center{0};
    Vector<dvec3> offsets;
    double radius = 0;
    bool is_hollow = true; ///< no particle is near the centre, as in a ring, whose centre may be inside a pole

    ShapeProbe(const ParticleSet& particle_set, double reach) {
        const size_t count = particle_set.particles.size(), sample_count = min(count, kSamples);
        const auto position_of = [&](size_t i) {
            return lattice_position(particle_set.particles[i]) * particle_set.cell_size;
        };
        for (size_t i = 0; i < count; ++i) center += position_of(i);
        center /= double(count);
        for (size_t i = 0; i < count && is_hollow; ++i)
            is_hollow = distance(position_of(i), center) > particle_set.cell_size;
        for (size_t i = 0; i < sample_count; ++i) {
            const dvec3 offset = position_of((2 * i + 1) * count / (2 * sample_count)) - center;
            if (length(offset) > reach) continue;
            offsets.push_back(offset);
            radius = max(radius, length(offset));
        }
    }

    bool surrounds_collider(const GooLevelQuery& level_query) const {
        const auto is_hidden = [&](const dvec3& offset) { return !level_query.is_clear(center, center + offset); };
        return is_hollow && 4 * std::ranges::count_if(offsets, is_hidden) > 3 * std::ssize(offsets);
    }

    /// Whether more than `fraction` of the body is in a solid, or behind a wall as seen from the centre.
    bool is_obstructed(const GooLevelQuery& level_query, dvec3 at, double fraction) const {
        double allowed = fraction * double(offsets.size());
        return std::ranges::any_of(offsets, [&](const dvec3& offset) {
            return (level_query.is_buried(at + offset) || (!is_hollow && !level_query.is_clear(at, at + offset))) &&
                   --allowed < 0;
        });
    }
};

/// The short move that brings a body's outermost particles back through the two nearest surfaces. Goo leaves a solid by
/// itself, but would stay behind a triangle.
dvec3 way_off_triangles(const ParticleSet& particle_set, const ShapeProbe& probe, dvec3 offset, double reach,
                        const GooLevelQuery& query) {
    dvec3 way(0), normal(0);
    for (int surface = 0; surface < 2 && !probe.is_hollow; ++surface) {
        normal = query.nearest_normal(probe.center + way, 1.2 * probe.radius, normal);
        if (normal == dvec3(0)) break;
        dvec3 outermost(0);
        for (const Particle& particle : particle_set.particles) {
            const dvec3 arm = lattice_position(particle) * particle_set.cell_size + offset - probe.center;
            if (dot(arm - outermost, normal) < 0 && length(arm) <= reach) outermost = arm;
        }
        way += query.way_back_through_triangle(probe.center + way, probe.center + way + outermost);
    }
    return way;
}

Vector<int> colliders_near(const Level& level, dvec3 center, double reach, bool with_planes) {
    Vector<int> near;
    level.find_without_proxies({center - reach, center + reach}, near);
    if (!with_planes) near.erase(near.begin(), near.begin() + std::ssize(level.planes()));
    return near;
}

} // namespace

Placement place_among_walls(const ParticleSet& particle_set, dvec3 offset, double reach, const Level& level,
                            Layers layers, dvec3 up) {
    ShapeProbe probe(particle_set, reach);
    probe.center += offset;
    const auto query_within = [&](double radii, bool with_planes) {
        return GooLevelQuery(level, colliders_near(level, probe.center, radii * probe.radius, with_planes),
                             particle_set.cell_size, layers);
    };
    // Planes are left out: every particle leaves a plane in the same direction, so a plane cannot tear the body.
    const GooLevelQuery near = query_within(1.2, false);
    if (!probe.is_obstructed(near, probe.center, kToleratedFraction))
        return {way_off_triangles(particle_set, probe, offset, reach, near), probe.surrounds_collider(near)};

    // Search outward in 26 directions, preferring those with a clear line of sight, and then the most upward.
    Vector<dvec3> directions;
    for (int i = 0; i < 27; ++i) {
        if (i != 13) directions.push_back(normalize(dvec3(ivec3(i % 3, i / 3 % 3, i / 9) - 1)));
    }
    const GooLevelQuery level_query = query_within(kSearchRadii + 1, true);
    const dvec3 above = probe.center + up * (0.01 * probe.radius);
    std::ranges::stable_sort(directions, {}, [&](const dvec3& direction) {
        return std::pair(!level_query.is_clear(above, above + direction * probe.radius), -dot(direction, up));
    });
    for (double radii = 0.25; radii <= kSearchRadii; radii += max(0.25, radii / 8)) {
        for (const dvec3& direction : directions) {
            const dvec3 way = direction * (radii * probe.radius);
            if (!probe.is_obstructed(level_query, probe.center + way, 0)) return {way};
        }
    }
    return {level_query.is_buried(probe.center) ? std::nullopt : std::optional(dvec3(0))};
}

} // namespace ooze
