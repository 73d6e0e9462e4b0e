#include "world/gooey/wet_spots.h"

namespace ooze {

vec3 point_in_ball(Random& random) {
    for (;;) {
        const vec3 point = {random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
        if (length(point) <= 1) return point;
    }
}

const Collider* WetSpots::find(OozeColliderId id) const {
    static const Collider kStill;
    if (id.generation == 0) return &kStill;
    return colliders_.has(id) ? &probes_.level().collider(colliders_.index_of(id)) : nullptr;
}

ColliderPoint WetSpots::in_world(const ColliderPoint& local) const {
    const Collider& collider = *find(local.collider);
    return {local.collider, collider.position + collider.orientation * local.point,
            collider.orientation * dvec3(local.normal)};
}

ColliderPoint WetSpots::in_collider(const ColliderPoint& global) const {
    const Collider& collider = *find(global.collider);
    const glm::dquat back = conjugate(collider.orientation);
    return {global.collider, back * (global.point - collider.position), back * dvec3(global.normal)};
}

dvec3 WetSpots::as_last_seen(int goo, const ColliderPoint& global) const {
    return global.point - find(global.collider)->velocity_at(global.point) * (goos_.solver().age(goo) * kStep);
}

bool WetSpots::is_wet(int goo, const ColliderPoint& global) const {
    const dvec3 above = as_last_seen(goo, global) + dvec3(global.normal) * (0.8 * goos_[goo].body.cell_size);
    return goos_.solver().readback(goo).density_grid.fill_at(above) >= 0.35f;
}

std::optional<ColliderPoint> WetSpots::pick(int goo, const ContactLoad& load, Random& random) const {
    if (load.on.kind != OOZE_BODY_COLLIDER) return {};
    // The more curved a patch is, the shorter its mean normal, and the more widely the ray's direction varies.
    const float flatness = min(float(length(load.normal)), 1.0f);
    const vec3 out = normalize_or(vec3(load.normal) + point_in_ball(random) * (2.5f * (1 - flatness)), {0, 1, 0});
    const vec3 aside =
        normalize_or(project_on_plane(point_in_ball(random), out), vec3(0)) * std::sqrt(random.between(0, 1));
    const dvec3 middle = load.point + dvec3(aside) * (1.45 * load.spread);
    const double reach = 2 * goos_[goo].body.cell_size + (1 - flatness) * 2 * load.spread;
    const auto hit = probes_[goos_[goo].def.mask].cast(middle + dvec3(out) * reach, middle - dvec3(out) * reach);
    if (!hit) return {};
    const ColliderPoint spot = {probes_.level().all()[hit->collider].name.as.collider, hit->point, hit->normal};
    return is_wet(goo, spot) ? std::optional(spot) : std::nullopt;
}

} // namespace ooze
