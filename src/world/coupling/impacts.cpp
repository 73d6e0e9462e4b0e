#include "world/coupling/impacts.h"

#include "level/probe.h"

namespace ooze {
namespace {

constexpr double kMaxSweptFraction = 0.5;   // goo swept in one step, as a fraction of the body's mass
constexpr double kFreeDepthFraction = 0.35; // depth always allowed in a step, as a fraction of the smaller size
constexpr int kRaysAcross = 6;

/// The goo ahead of the body along one ray, in metres.
struct GooColumn {
    dvec3 front; ///< a point just ahead of the body
    double gap, length;
};

std::optional<GooColumn> column_ahead(const CoarseDensityGrid& density_grid, dvec3 drift, const LevelProbe& body,
                                      dvec3 origin, dvec3 direction, double reach, double body_radius, double cell) {
    const auto entry = density_grid.cast(origin - drift, direction, reach);
    if (!entry) return {};
    const dvec3 point = entry->point + drift;
    const auto front = body.cast_at_gathered(point + direction * cell, origin - direction * body_radius);
    if (!front) return {};
    GooColumn column = {front->point + direction * (0.1 * cell), max(dot(point - front->point, direction), 0.0), 0};
    while (column.length < reach && density_grid.fill_at(entry->point + direction * (column.length + cell / 2)) >= 0.5f)
        column.length += cell;
    return column;
}

} // namespace

dvec3 impact_impulse(const GooBodies& goos, int goo, const Level& level, const Impactor& body, double seconds) {
    const GooMotion motion = goos.solver().settled_motion(goo);
    const GooBody& goo_body = goos[goo].body;
    const Collider& collider = level.all_with_proxies()[body.collider];
    const double speed = distance(body.velocity, motion.velocity);
    const double travel = speed * seconds;
    const double free_depth =
        max(kFreeDepthFraction * min(goo_body.radius, 2 * max_of(collider.half_size)), 2 * goo_body.cell_size) *
        (seconds / kStep);
    if (travel <= free_depth || goos[goo].mass() <= kMaxSweptFraction * body.mass) return dvec3(0);

    // The rays cover the smaller of the body and the goo, and start level with the body's centre.
    const dvec3 direction = (body.velocity - motion.velocity) / speed;
    const dvec3 drift = goos.drift_of(goo);
    const double body_radius = length(collider.half_size);
    const double goo_radius = length(motion.bounds.size()) / 2;
    const double radius = min(body_radius, goo_radius);
    const dvec3 to_goo = motion.bounds.center() + drift - collider.center();
    const dvec3 middle =
        collider.center() + (body_radius > goo_radius ? to_goo - direction * dot(to_goo, direction) : dvec3(0));
    const dvec3 side = normalize(cross(direction, abs(direction.y) < 0.9 ? dvec3(0, 1, 0) : dvec3(1, 0, 0)));
    const double spacing = 2 * radius / kRaysAcross;
    const LevelProbe probe(level, goo_body.layers.mask, goo_body.layers.own);
    probe.gather(body.collider);
    const LevelProbe walls(level, goo_body.layers.mask);
    Vector<GooColumn> columns;
    double min_gap = travel;
    for (int ray = 0; ray < kRaysAcross * kRaysAcross; ++ray) {
        const glm::dvec2 offset = (glm::dvec2(ivec2(ray % kRaysAcross, ray / kRaysAcross)) + 0.5) * spacing - radius;
        const auto column = column_ahead(goos.solver().readback(goo).density_grid, drift, probe,
                                         middle + side * offset.x + cross(direction, side) * offset.y, direction,
                                         body_radius + travel, body_radius, goo_body.cell_size);
        if (!column ||
            walls.cast(column->front, column->front + direction * max(column->gap - goo_body.cell_size, 0.0)))
            continue;
        columns.push_back(*column);
        min_gap = min(min_gap, column->gap);
    }

    const auto is_too_far = [&](double distance) {
        double swept = 0;
        for (const GooColumn& column : columns) swept += clamp(distance - column.gap, 0.0, column.length);
        return swept * spacing * spacing * goo_body.material.density > kMaxSweptFraction * body.mass;
    };
    if (min_gap >= travel || !is_too_far(min_gap + travel)) return dvec3(0);
    double depth = free_depth;
    for (double stride = (travel - depth) / 2; stride > 0.01 * free_depth; stride /= 2)
        depth += is_too_far(min_gap + depth + stride) ? 0 : stride;
    // A body that is further off may only close the gap, so that it never touches faster than the allowed speed.
    const double allowed = max(depth, min_gap);
    const double reduced_mass = 1 / (1 / body.mass + 1 / goos[goo].mass());
    return direction * (reduced_mass * (allowed - travel) / seconds);
}

} // namespace ooze
