#include "goo/placing.h"

#include <algorithm>

#include "goo/particles.h"
#include "goo/sight.h"

namespace ooze {
namespace {

constexpr size_t kSamples = 100;
constexpr double kTolerated = 0.1; // of the body; so little is drawn out by the rest
constexpr double kSearchRadii = 20;

struct Sample {
    dvec3 center{0};
    Vector<dvec3> arms;
    double radius = 0;
    bool is_hollow = true; ///< as a ring is, whose centre may be in a pole

    explicit Sample(const Cloud& cloud) {
        const size_t count = cloud.particles.size(), picks = min(count, kSamples);
        const auto place_of = [&](size_t i) { return lattice_position(cloud.particles[i]) * cloud.cell_size; };
        for (size_t i = 0; i < count; ++i) center += place_of(i) / double(count);
        for (size_t i = 0; i < count; ++i) is_hollow = is_hollow && distance(place_of(i), center) > cloud.cell_size;
        for (size_t i = 0; i < picks; ++i) {
            arms.push_back(place_of((2 * i + 1) * count / (2 * picks)) - center);
            radius = max(radius, length(arms.back()));
        }
    }

    /// Whether more than this share is in a solid, or behind a wall from the centre.
    bool is_caught(const Sight& sight, dvec3 at, double share) const {
        double spare = share * double(arms.size());
        return std::ranges::any_of(arms, [&](const dvec3& arm) {
            return (sight.is_buried(at + arm) || (!is_hollow && !sight.is_clear(at, at + arm))) && --spare < 0;
        });
    }
};

Vector<int> colliders_near(const Level& level, dvec3 center, double reach, bool with_planes) {
    Vector<int> near;
    level.find_lasting({center - reach, center + reach}, near);
    if (!with_planes) near.erase(near.begin(), near.begin() + std::ssize(level.planes()));
    return near;
}

} // namespace

bool move_out_of_walls(Cloud& cloud, const Level& level, Layers layers, dvec3 up) {
    const Sample sample(cloud);
    const auto sight_within = [&](double radii, bool with_planes) {
        return Sight(level, colliders_near(level, sample.center, radii * sample.radius, with_planes), cloud.cell_size,
                     layers);
    };
    // A plane has one way out, so it tears nothing.
    if (!sample.is_caught(sight_within(1, false), sample.center, kTolerated)) return true;

    Vector<dvec3> ways;
    for (int i = 0; i < 27; ++i) {
        if (i != 13) ways.push_back(normalize(dvec3(ivec3(i % 3, i / 3 % 3, i / 9) - 1)));
    }
    const Sight sight = sight_within(kSearchRadii + 1, true);
    const dvec3 above = sample.center + up * (0.01 * sample.radius);
    std::ranges::stable_sort(ways, {}, [&](const dvec3& way) {
        return std::pair(!sight.is_clear(above, above + way * sample.radius), -dot(way, up));
    });
    for (double radii = 0.25; radii <= kSearchRadii; radii += max(0.25, radii / 8)) {
        for (const dvec3& way : ways) {
            if (sample.is_caught(sight, sample.center + way * (radii * sample.radius), 0)) continue;
            shift(cloud, way * (radii * sample.radius), dvec3(0));
            return true;
        }
    }
    return !sight.is_buried(sample.center);
}

} // namespace ooze
