#include "world/coupling/coupling.h"

#include <algorithm>

#include "world/coupling/contact_patches.h"
#include "world/coupling/impacts.h"

namespace ooze {
namespace {

SpatialVector impulse_of(const Load& load, dvec3 arm) {
    return SpatialVector::impulse_at(arm, load.impulse) + SpatialVector{dvec3(0), load.twist};
}

SoftBodyProxy guest_of(const soft::Body& body, OozeSoftId id) {
    const soft::Motion motion = body.rigid_motion();
    SoftBodyProxy guest = {{.position = body.origin() + dvec3(motion.center),
                            .velocity = motion.velocity,
                            .spin = motion.spin,
                            .friction = body.settings().friction,
                            .layers = body.layers,
                            .name = name_of(id)}};
    for (const ivec3& face : body.form().hull.faces) {
        const auto corner = [&](int k) { return body.points()[face[k]].position - motion.center; };
        if (soft::area_of(corner(0), corner(1), corner(2)) == vec3(0)) continue;
        guest.soup.triangles.push_back({corner(0), corner(1), corner(2)});
        for (int k = 0; k < 3; ++k) guest.soup.bounds.include(corner(k));
    }
    return guest;
}

} // namespace

void Coupling::before_goo() {
    invite_guests();
    if (!visitors_.empty() && limit_impacts(OOZE_BODY_SOFT, kStep)) invite_guests();
}

bool Coupling::limit_impacts(OozeBodyKind kind, double seconds) {
    bool has_slowed = false;
    Scratch<int> near(&scratch_);
    for (int goo = 0; goo < goos_.count(); ++goo) {
        const GooMotion motion = goos_.solver().settled_motion(goo);
        level_.find(motion.bounds.grown(length(goos_.drift_of(goo)) + length(motion.velocity) * seconds), near);
        for (const int number : near) {
            const Collider& solid = level_.met_by_goo()[number];
            if (solid.name.kind != kind || !is_movable(solid.name) || !goos_[goo].body.layers.meets_solid(solid.layers))
                continue;
            dvec3 impulse;
            if (kind == OOZE_BODY_SOFT) {
                soft::Body& body = softs_.solver()[softs_.index_of(solid.name.as.soft)];
                const double mass = body.settings().mass;
                if (body.is_pinned() || body.is_grabbed()) continue;
                impulse = impact_impulse(goos_, goo, level_, {number, mass, body.velocity()}, seconds);
                if (impulse == dvec3(0)) continue;
                body.add_velocity(impulse / mass);
                visitors_[std::bit_cast<uint64_t>(solid.name.as)].added_mass.note_given({mass, dvec3(0), glm::dmat3(1)},
                                                                                        {impulse});
            } else {
                const int index = colliders_.index_of(solid.name.as.collider);
                Prop& prop = colliders_[index];
                const dvec3 velocity =
                    colliders_.motion_of(index).linear + (prop.settled + prop.unpaid).linear / prop.mass;
                impulse = impact_impulse(goos_, goo, level_, {number, prop.mass, velocity}, seconds);
                if (impulse == dvec3(0)) continue;
                prop.settled.linear += impulse;
            }
            goos_.nudge(goo, -impulse);
            has_slowed = true;
        }
    }
    return has_slowed;
}

void Coupling::invite_guests() {
    constexpr size_t kMaxGuests = 2000;
    Vector<SoftBodyProxy> guests;
    for (auto& [bits, visitor] : visitors_) {
        visitor.is_near = false;
        visitor.collider = -1;
    }
    double fastest_soft = 0;
    for (int soft = 0; goos_.count() > 0 && soft < softs_.solver().count(); ++soft)
        fastest_soft = max(fastest_soft, double(softs_.solver()[soft].top_speed()));
    Scratch<int> near(&scratch_);
    for (int goo = 0; goo < goos_.count() && softs_.solver().count() > 0; ++goo) {
        const GooMotion motion = goos_.solver().settled_motion(goo);
        const double seconds = (goos_.solver().latency() + 2) * kStep;
        const double speed = 1.3 * motion.top_speed + goos_.orders(goo).surge + length(goos_.gravity()) * seconds;
        const Box<double> reach = motion.bounds.grown(speed * seconds + 4 * goos_[goo].body.cell_size);
        near.clear();
        softs_.solver().tree().find(reach.grown(fastest_soft * seconds), near);
        for (const int soft : near) {
            if (guests.size() == kMaxGuests) break;
            const soft::Body& body = softs_.solver()[soft];
            if (!body.bounds().grown(body.top_speed() * seconds).overlaps(reach) ||
                !body.layers.meets(goos_[goo].body.layers))
                continue;
            const OozeSoftId id = softs_.skin(soft).id;
            Visitor& visitor = visitors_[std::bit_cast<uint64_t>(id)];
            if (std::exchange(visitor.is_near, true)) continue;
            SoftBodyProxy guest = guest_of(body, id);
            if (guest.soup.triangles.empty()) continue;
            visitor.collider = int(level_.all().size() + guests.size());
            guests.push_back(std::move(guest));
        }
    }
    level_.set_guests(guests);
    std::erase_if(visitors_, [&](const auto& entry) {
        const auto id = std::bit_cast<OozeSoftId>(entry.first);
        if (!entry.second.is_near && softs_.has(id) && entry.second.last_impulse != dvec3(0))
            softs_.solver()[softs_.index_of(id)].wake();
        return !entry.second.is_near;
    });
}

void Coupling::press_collider(const Load& load, double grounded_mass, const std::function<ContactPatch()>& make_patch) {
    if (load.on.kind != OOZE_BODY_COLLIDER || !colliders_.has(load.on.as.collider)) return;
    const int index = colliders_.index_of(load.on.as.collider);
    Prop& prop = colliders_[index];
    if (prop.swallowed) return;
    prop.grounded_mass += grounded_mass;
    const dvec3 arm = load.arm - colliders_.offset_of(index);
    if (prop.mass == 0) {
        prop.settled += impulse_of(load, arm);
        return;
    }
    ContactPatch patch = make_patch();
    patch.arm = arm;
    patch.impulse += impulse_of(load, arm);
    prop.added_mass.press(patch);
}

void Coupling::press_with_goo(int goo, const Load& load) {
    const auto make_patch = [&] {
        ContactPatch patch = contact_patch_of(goos_, goo, load);
        const int index = colliders_.index_of(load.on.as.collider);
        if (load.impulse != dvec3(0)) expel(goo, level_.collider(index), colliders_[index].mass, patch);
        return patch;
    };
    press_collider(load, goos_.solver().settled_motion(goo).grounded ? goos_[goo].mass() : 0, std::ref(make_patch));
    const auto visitor = visitors_.find(std::bit_cast<uint64_t>(load.on.as));
    if (load.on.kind != OOZE_BODY_SOFT || visitor == visitors_.end()) return;
    ContactPatch patch = contact_patch_of(goos_, goo, load);
    if (visitor->second.collider >= 0 && load.impulse != dvec3(0)) {
        expel(goo, level_.met_by_goo()[visitor->second.collider],
              softs_.solver()[softs_.index_of(load.on.as.soft)].settings().mass, patch);
    }
    patch.arm = load.arm;
    patch.impulse += impulse_of(load, load.arm);
    visitor->second.added_mass.press(patch);
}

void Coupling::expel(int goo, const Collider& body, double body_mass, ContactPatch& patch) {
    const dvec3 impulse = expelling_impulse(goos_, goo, patch, body, body_mass);
    patch.impulse.linear += impulse;
    goos_.correct(goo, -impulse);
}

bool Coupling::is_movable(const OozeBody& name) const {
    return name.kind == OOZE_BODY_SOFT ||
           (colliders_.has(name.as.collider) && colliders_[colliders_.index_of(name.as.collider)].mass > 0);
}

void Coupling::before_softs() {
    for (int goo = 0; goo < goos_.count(); ++goo) {
        const auto is_wanted = [&](const OozeBody& name) { return is_movable(name); };
        for (const Load& load : foresee_loads(goos_, goo, level_, is_wanted, &scratch_)) press_with_goo(goo, load);
        for (const Load& load : goos_.solver().glimpse(goo).loads) press_with_goo(goo, load);
    }
    for (auto& [bits, visitor] : visitors_) push_soft(softs_.index_of(std::bit_cast<OozeSoftId>(bits)), visitor);
}

// The side that is touched gets the most, which squashes it. A push on only those points would be felt too late.
void Coupling::push_soft(int soft, Visitor& visitor) {
    soft::Body& body = softs_.solver()[soft];
    const soft::Motion motion = body.rigid_motion();
    const std::span<const soft::Point> points = body.points();
    const double size = body.settings().size, point_mass = body.settings().mass / double(points.size());
    MassProperties bulk;
    for (const soft::Point& point : points)
        bulk += MassProperties::around(point.position - motion.center, point_mass, 1e-3 * size);
    const SpatialVector impulse =
        visitor.added_mass.settle(bulk, {motion.velocity, motion.spin}, 1, kStep, goos_.gravity());
    visitor.added_mass.note_given(bulk, impulse);
    refund(visitor.added_mass);
    if (body.is_asleep && distance(impulse.linear, visitor.last_impulse) < 0.05 * bulk.mass * kEarthGravity * kStep)
        return;
    if (body.is_asleep) body.wake();
    visitor.last_impulse = impulse.linear;
    if (visitor.added_mass.patches().empty()) return;

    const dvec3 touched =
        direction_or(std::ranges::max(visitor.added_mass.patches(), {}, &ContactPatch::carried).arm, vec3(0));
    SpatialVector left = impulse;
    for (size_t i = 0; i < points.size(); ++i) {
        const dvec3 arm = points[i].position - motion.center,
                    change = impulse.linear * (1.6 * dot(arm, touched) / (size * bulk.mass));
        body.bear(i, change);
        left += SpatialVector::impulse_at(arm, -change * point_mass);
    }
    const SpatialVector change = bulk.motion_with(left);
    for (size_t i = 0; i < points.size(); ++i) body.bear(i, change.velocity_at(points[i].position - motion.center));
}

void Coupling::after_softs() {
    for (int soft = 0; colliders_.count() > 0 && soft < softs_.solver().count(); ++soft) {
        for (const Load& load : softs_.solver().member(soft).loads) {
            const soft::Body& body = softs_.solver()[soft];
            press_collider(load, body.is_grounded ? body.settings().mass : 0,
                           [&] { return contact_patch_of(softs_, soft, load); });
            // It firms up under a rigid body as it does under another soft one.
            float& borne = softs_.solver()[soft].load;
            if (is_movable(load.on) && dot(load.normal, goos_.gravity()) > 0.35 * length(goos_.gravity()))
                borne = max(borne, float(colliders_[colliders_.index_of(load.on.as.collider)].mass));
        }
    }
    for (const auto& [bits, visitor] : visitors_) {
        soft::Body& body = softs_.solver()[softs_.index_of(std::bit_cast<OozeSoftId>(bits))];
        body.is_grounded |= -dot(visitor.last_impulse, goos_.gravity()) >
                            0.25 * body.settings().mass * kStep * dot(goos_.gravity(), goos_.gravity());
    }
}

void Coupling::settle(int steps, double elapsed, double dropped) {
    for (int index = 0; index < colliders_.count(); ++index) {
        Prop& prop = colliders_[index];
        const double grounded_mass = std::exchange(prop.grounded_mass, 0) / steps;
        if (prop.swallowed) continue;
        if (prop.mass > 0) {
            prop.settled = prop.added_mass.settle(colliders_.mass_properties_of(index), colliders_.motion_of(index),
                                                  steps, elapsed, goos_.gravity());
            refund(prop.added_mass);
        }
        if (dropped == 0 || grounded_mass == 0) continue;
        // A steady load went on through the dropped time, and a knock did not. No load is steady beyond the weights.
        const double weights = (prop.mass + grounded_mass) * length(goos_.gravity()) * steps * kStep;
        const double steady = min(weights / max(length(prop.settled.linear), 1e-300), 1.0);
        prop.settled += prop.settled * (steady * dropped / (steps * kStep));
    }
    // The host's next frame is likely to be as long as this one.
    if (colliders_.count() > 0) limit_impacts(OOZE_BODY_COLLIDER, min(steps * kStep, Level::kForesight));
}

void Coupling::refund(const AddedMassFilter& added_mass) {
    for (const ContactPatch& patch : added_mass.patches()) {
        if (patch.source.kind == OOZE_BODY_GOO && goos_.has(patch.source.as.goo)) {
            const int goo = goos_.index_of(patch.source.as.goo);
            goos_.correct(goo, refund_of(patch, goos_[goo].mass(), goos_.gravity()));
        } else if (patch.source.kind == OOZE_BODY_SOFT && softs_.has(patch.source.as.soft)) {
            soft::Body& body = softs_.solver()[softs_.index_of(patch.source.as.soft)];
            const dvec3 change = refund_of(patch, body.settings().mass, goos_.gravity()) / body.settings().mass;
            for (size_t i = 0; !body.is_asleep && i < body.points().size(); ++i) body.bear(i, change);
        }
    }
}

} // namespace ooze
