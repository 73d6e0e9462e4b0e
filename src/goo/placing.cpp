#include "goo/placing.h"

#include <algorithm>

#include "goo/goo_level_query.h"
#include "goo/particles.h"

namespace ooze {
namespace {

constexpr size_t kSamples = 100;
constexpr double kTolerated = 0.1; // fraction of the body that may be in a wall; the rest draws that much out
constexpr double kSearchRadii = 20;

struct ShapeProbe {
    dvec3 center{0};
    Vector<dvec3> arms;
    double radius = 0;
    bool is_hollow = true; ///< no particle is near the centre, as in a ring, whose centre may be inside a pole

    explicit ShapeProbe(const ParticleSet& particle_set) {
        const size_t count = particle_set.particles.size(), picks = min(count, kSamples);
        const auto place_of = [&](size_t i) {
            return lattice_position(particle_set.particles[i]) * particle_set.cell_size;
        };
        for (size_t i = 0; i < count; ++i) center += place_of(i) / double(count);
        for (size_t i = 0; i < count; ++i)
            is_hollow = is_hollow && distance(place_of(i), center) > particle_set.cell_size;
        for (size_t i = 0; i < picks; ++i) {
            arms.push_back(place_of((2 * i + 1) * count / (2 * picks)) - center);
            radius = max(radius, length(arms.back()));
        }
    }

    /// Whether more than `fraction` of the body is in a solid, or behind a wall as seen from the centre.
    bool is_caught(const GooLevelQuery& level_query, dvec3 at, double fraction) const {
        double spare = fraction * double(arms.size());
        return std::ranges::any_of(arms, [&](const dvec3& arm) {
            return (level_query.is_buried(at + arm) || (!is_hollow && !level_query.is_clear(at, at + arm))) &&
                   --spare < 0;
        });
    }
};

Vector<int> colliders_near(const Level& level, dvec3 center, double reach, bool with_planes) {
    Vector<int> near;
    level.find_without_proxies({center - reach, center + reach}, near);
    if (!with_planes) near.erase(near.begin(), near.begin() + std::ssize(level.planes()));
    return near;
}

} // namespace

bool move_out_of_walls(ParticleSet& particle_set, const Level& level, Layers layers, dvec3 up) {
    const ShapeProbe sample(particle_set);
    const auto sight_within = [&](double radii, bool with_planes) {
        return GooLevelQuery(level, colliders_near(level, sample.center, radii * sample.radius, with_planes),
                             particle_set.cell_size, layers);
    };
    // Planes are left out: every particle leaves a plane in the same direction, so a plane cannot tear the body.
    if (!sample.is_caught(sight_within(1, false), sample.center, kTolerated)) return true;

    Vector<dvec3> directions;
    for (int i = 0; i < 27; ++i) {
        if (i != 13) directions.push_back(normalize(dvec3(ivec3(i % 3, i / 3 % 3, i / 9) - 1)));
    }
    const GooLevelQuery level_query = sight_within(kSearchRadii + 1, true);
    const dvec3 above = sample.center + up * (0.01 * sample.radius);
    std::ranges::stable_sort(directions, {}, [&](const dvec3& direction) {
        return std::pair(!level_query.is_clear(above, above + direction * sample.radius), -dot(direction, up));
    });
    for (double radii = 0.25; radii <= kSearchRadii; radii += max(0.25, radii / 8)) {
        for (const dvec3& direction : directions) {
            if (sample.is_caught(level_query, sample.center + direction * (radii * sample.radius), 0)) continue;
            shift(particle_set, direction * (radii * sample.radius), dvec3(0));
            return true;
        }
    }
    return !level_query.is_buried(sample.center);
}

} // namespace ooze
