#include "world/wading.h"

namespace ooze {
namespace {

struct Immersion {
    double volume = 0, area = 0, depth = 0;
};

/// Goo is looked for in each slice of the capsule, and just outside it at the same height, since the capsule may be a
/// collider that has pushed the goo aside.
Immersion immersion_of(const CoarseDensityGrid& grid, double cell, const Wader& wader, dvec3 up) {
    constexpr int kSlices = 24, kAround = 8, kMaxDepthSteps = 1000;
    const double span = distance(wader.from, wader.to), thickness = (span + 2 * wader.radius) / kSlices;
    const dvec3 axis = span > 1e-9 ? (wader.to - wader.from) / span : up;
    const dvec3 across = normalize(cross(axis, abs(axis.x) < 0.7 ? dvec3(1, 0, 0) : dvec3(0, 1, 0)));
    Immersion immersion;
    std::optional<dvec3> highest;
    for (int slice = 0; slice < kSlices; ++slice) {
        const double along = (slice + 0.5) * thickness - wader.radius, beyond = along - clamp(along, 0.0, span);
        const double radius = std::sqrt(wader.radius * wader.radius - beyond * beyond);
        const dvec3 center = wader.from + axis * along;
        const double solid = std::sqrt(std::pow(wader.radius + cell, 2) - beyond * beyond);
        double wet = 0;
        for (int i = 0; i < kAround; ++i) {
            const double angle = 2 * kPi * (i + 0.5 * slice) / kAround;
            const dvec3 outward = across * std::cos(angle) + cross(axis, across) * std::sin(angle);
            const dvec3 inner = center + outward * (0.7 * radius),
                        level = normalize_or(project_on_plane(outward, up), across);
            const dvec3 outer = inner + level * (solid - dot(inner - center, level));
            const dvec3 point = grid.fill_at(outer) > grid.fill_at(inner) ? outer : inner;
            const double fill = grid.fill_at(point);
            wet += smoothstep(0.2, 0.8, fill) / kAround;
            if (fill >= 0.5 && (!highest || dot(point - *highest, up) > 0)) highest = point;
        }
        immersion.volume += wet * kPi * radius * radius * thickness;
        immersion.area += wet * 2 * kPi * wader.radius * thickness; // also on a cap, by Archimedes' theorem
    }
    if (!highest) return immersion;
    for (int i = 0; i < kMaxDepthSteps && grid.fill_at(*highest + up * (cell / 4)) >= 0.5f; ++i)
        *highest += up * (cell / 4);
    immersion.depth = max(max(dot(*highest - wader.from, up), dot(*highest - wader.to, up)) + wader.radius, 0.0);
    return immersion;
}

} // namespace

// The forces are those on the ball that has the wetted area: Stokes's drag, a drag coefficient of 0.5, and the limit of
// a ball in a Bingham plastic (Beris et al. 1985).
OozeWading wade(const GooBodies& goos, const Wader& wader, const OozeQueryDef& query) {
    OozeWading wading{};
    dvec3 drag(0), lift(0);
    double most = 0;
    const Box<double> bounds = Box<double>{min(wader.from, wader.to), max(wader.from, wader.to)}.grown(wader.radius);
    const double volume = kPi * wader.radius * wader.radius * (distance(wader.from, wader.to) + 4 * wader.radius / 3);
    goos.tree().for_each_overlap(bounds, [&](int index) {
        const Goo& goo = goos[index];
        if ((query.mask & goo.body.layers.own) == 0 || is_same(name_of(goo.id), query.ignored)) return;
        const dvec3 drift = goos.drift_of(index), gravity = goo.controls.gravity_or(goos.gravity());
        const Immersion immersion =
            immersion_of(goos.solver().readback(index).density_grid, goo.body.cell_size,
                         {wader.from - drift, wader.to - drift, wader.radius}, normalize_or(-gravity, {0, 1, 0}));
        if (immersion.area == 0) return;
        const MaterialParams& material = goo.body.material;
        const dvec3 goo_velocity = goos.solver().settled_motion(index).velocity,
                    relative = wader.velocity - goo_velocity;
        const double diameter = std::sqrt(immersion.area / kPi), rate = max(length(relative) / diameter, 0.1);
        const double viscosity =
            material.viscosity * std::exp2(-(1 + material.flow_index) / 2) * std::pow(rate, material.flow_index - 1);
        const double damping =
            3 * kPi * viscosity * diameter + material.density * immersion.area / 16 * length(relative);
        drag -= relative * damping;
        lift -= gravity * (material.density * immersion.volume);
        wading.damping += float(damping);
        wading.grip += float(3.5 * material.yield_stress / std::sqrt(3) * immersion.area);
        wading.submerged = min(wading.submerged + float(immersion.volume / volume), 1.0f);
        wading.depth = max(wading.depth, float(immersion.depth));
        if (immersion.area <= most) return;
        most = immersion.area;
        wading.goo = goo.id;
        wading.stiffness =
            float(8 * material.shear_modulus * min(diameter / 2, wader.radius)); // a flat punch (Boussinesq)
        store3(goo_velocity, wading.goo_velocity);
    });
    store3(drag, wading.drag);
    store3(lift, wading.lift);
    return wading;
}

} // namespace ooze
