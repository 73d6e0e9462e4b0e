#include "world/coupling/carried_colliders.h"

namespace ooze {

void CarriedColliders::swallow(int goo, int collider) {
    constexpr float kMaxAnchorOffset = 0.3f;
    const dvec3 offset = (center_of(collider) - goos_.solver().settled_motion(goo).center) / goos_[goo].body.radius;
    colliders_[collider].swallowed = {goos_[goo].id, limit_length(offset, kMaxAnchorOffset), {}, {}};
    colliders_.update_layers(collider);
}

void CarriedColliders::spit(int goo, int collider, dvec3 velocity) {
    constexpr int kMaxLeavingSteps = 60;
    std::optional<ColliderState::SwallowedState>& held = colliders_[collider].swallowed;
    if (!held || held->leaving || !is_same(name_of(held->by), name_of(goos_[goo].id)))
        throw Error(OOZE_BAD_ARGUMENT, "this goo has not swallowed that collider", "spit");
    held->spit = velocity;
    held->leaving = kMaxLeavingSteps;
}

void CarriedColliders::transfer(OozeGooId from, OozeGooId to) {
    colliders_.for_each_active([&](int collider) {
        std::optional<ColliderState::SwallowedState>& held = colliders_[collider].swallowed;
        if (held && is_same(name_of(held->by), name_of(from))) held->by = to;
    });
}

void CarriedColliders::translate_held(int goo, dvec3 by) {
    colliders_.for_each_active([&](int collider) {
        const ColliderState& state = colliders_[collider];
        if (state.mass == 0 && state.swallowed && is_same(name_of(state.swallowed->by), name_of(goos_[goo].id)))
            colliders_.take_jump({collider, dvec3(0), by, {1, 0, 0, 0}});
    });
}

void CarriedColliders::drive(int collider, int goo, dvec3 velocity, bool is_instant, int steps) {
    constexpr double kStrength = 4; // the maximum force, in multiples of the goo's weight
    ColliderState& state = colliders_[collider];
    if (state.mass == 0) return colliders_.set_motion(collider, velocity, dvec3(0));
    const double mass = goos_[goo].mass(), seconds = steps * kStep;
    const SpatialVector motion = colliders_.motion_of(collider);
    // The goo's recoil is observed late, so a heavy collider is pulled gently.
    const double fraction = is_instant ? 1 : min(0.5, 0.15 * mass / state.mass);
    state.settled = colliders_.mass_properties_of(collider).momentum_at(
        {(velocity - motion.linear) * fraction - goos_.gravity() * seconds, motion.angular * (-0.1 * fraction)});
    if (!is_instant)
        state.settled.linear = limit_length(state.settled.linear, float(kStrength * mass * kEarthGravity * seconds));
    goos_.nudge(goo, -state.settled.linear);
}

bool CarriedColliders::has_left(int collider, int goo, int steps) {
    ColliderState::SwallowedState& held = *colliders_[collider].swallowed;
    if (const std::optional<dvec3> velocity = std::exchange(held.spit, {}))
        drive(collider, goo, goos_.solver().settled_motion(goo).velocity + *velocity, true, steps);
    const Collider& solid = level_.collider(collider);
    const auto nearest = goos_.solver().readback(goo).density_grid.nearest(solid.center() - goos_.drift_of(goo));
    // A light collider within reach of the goo's grid would be caught again.
    const double clear = max_of(solid.half_size) + 2 * goos_[goo].body.cell_size;
    return (*held.leaving -= steps) <= 0 || !nearest || nearest->distance > clear;
}

void CarriedColliders::carry(int steps) {
    constexpr double kRate = 6; // 1/s; the rate at which a collider approaches its anchor
    colliders_.for_each_active([&](int collider) {
        ColliderState& state = colliders_[collider];
        if (!state.swallowed) return;
        const int goo = goos_.has(state.swallowed->by) ? goos_.index_of(state.swallowed->by) : -1;
        if (goo < 0 || (state.swallowed->leaving && has_left(collider, goo, steps))) {
            if (goo < 0 && state.mass == 0) colliders_.set_motion(collider, dvec3(0), dvec3(0));
            state.swallowed.reset();
            colliders_.update_layers(collider);
        } else if (!state.swallowed->leaving) {
            const GooMotion motion = goos_.solver().settled_motion(goo);
            // The anchor is scaled by the goo's bounds, since a puddle has room only in its middle.
            const dvec3 room = min(motion.bounds.size() / 2.0, goos_[goo].body.radius);
            const dvec3 anchor = motion.center + goos_.drift_of(goo) + state.swallowed->anchor * room;
            const dvec3 carried = goos_.solver().is_asleep(goo) ? dvec3(0) : motion.velocity;
            drive(collider, goo, carried + (anchor - center_of(collider)) * kRate, false, steps);
        }
    });
}

} // namespace ooze
