#include "world/coupling/coupling.h"

#include <algorithm>

#include "world/coupling/contact_patches.h"
#include "world/coupling/impacts.h"

namespace ooze {
namespace {

SpatialVector impulse_of(const ContactLoad& load, dvec3 arm) {
    return SpatialVector::impulse_at(arm, load.impulse) + SpatialVector{dvec3(0), load.angular_impulse};
}

SoftBodyProxy proxy_of(const soft::SoftBody& body, OozeSoftId id) {
    const soft::RigidMotion motion = body.rigid_motion();
    SoftBodyProxy proxy = {{.position = body.origin() + dvec3(motion.center),
                            .velocity = motion.velocity,
                            .spin = motion.spin,
                            .friction = body.settings().friction,
                            .layers = body.layers,
                            .name = name_of(id)}};
    for (const ivec3& face : body.rest_shape().hull.faces) {
        const auto corner = [&](int k) { return body.points()[face[k]].position - motion.center; };
        if (soft::area_of(corner(0), corner(1), corner(2)) == vec3(0)) continue;
        proxy.soup.triangles.push_back({corner(0), corner(1), corner(2)});
        for (int k = 0; k < 3; ++k) proxy.soup.bounds.include(corner(k));
    }
    return proxy;
}

/// An ellipsoid that is half sunk in the ground. The crawler has already taken this step.
SoftBodyProxy proxy_of(const CrawlerBody& body) {
    const crawl::Crawler& crawler = body.crawler;
    const crawl::NavAgent& agent = crawler.dimensions().agent;
    const dvec3 moved = vec3(crawler.last_change());
    SoftBodyProxy proxy = {{.position = crawler.footing().point - moved,
                            .velocity = moved / kStep,
                            .friction = 0.2f,
                            .layers = {body.def.layers, body.def.mask},
                            .name = name_of(body.id)},
                           capsule_soup(1, 0, 3)};
    const vec3 up = crawler.footing().up, front = crawler.front();
    const mat3 axes(cross(up, front) * float(agent.radius), up * float(agent.height), front * float(agent.radius));
    proxy.soup.bounds = {};
    for (auto& triangle : proxy.soup.triangles) {
        for (vec3& corner : triangle)
            proxy.soup.bounds.include(corner = axes * (corner * vec3(1, corner.y < 0 ? 0.2f : 1, 1)));
    }
    return proxy;
}

constexpr size_t kMaxProxies = 2000;

} // namespace

void BodyCoupling::add_crawler_proxies(Vector<SoftBodyProxy>& proxies) {
    Scratch<int> near(&scratch_);
    for (int goo = 0; goo < goos_.count() && !crawlers_.all().empty(); ++goo) {
        const Box<double> reach = goos_.solver().settled_bounds(goo).grown(goos_[goo].body.radius);
        crawlers_.tree().for_each_overlap(reach, [&](int crawler) {
            const OozeCrawlerDef& def = crawlers_.all()[crawler].def;
            if (goos_[goo].particles > 0 && !crawlers_.all()[crawler].is_paused &&
                goos_[goo].body.layers.meets({def.layers, def.mask}))
                near.push_back(crawler);
        });
    }
    std::ranges::sort(near);
    for (size_t i = 0; i < near.size() && proxies.size() < kMaxProxies; ++i) {
        if (i == 0 || near[i] != near[i - 1]) proxies.push_back(proxy_of(crawlers_.all()[near[i]]));
    }
}

void BodyCoupling::before_goo() {
    update_proxies();
    if (!nearby_softs_.empty() && limit_impacts(OOZE_BODY_SOFT, kStep)) update_proxies();
}

bool BodyCoupling::limit_impacts(OozeBodyKind kind, double seconds) {
    bool has_slowed = false;
    Scratch<int> near(&scratch_);
    for (int goo = 0; goo < goos_.count(); ++goo) {
        if (goos_[goo].particles == 0 || goos_[goo].is_paused) continue;
        const GooMotion motion = goos_.solver().settled_motion(goo);
        level_.find(motion.bounds.grown(length(goos_.drift_of(goo)) + length(motion.velocity) * seconds), near);
        for (const int number : near) {
            const Collider& collider = level_.all_with_proxies()[number];
            if (collider.name.kind != kind || !is_movable(collider.name) ||
                !goos_[goo].body.layers.meets_collider(collider.layers))
                continue;
            dvec3 impulse;
            if (kind == OOZE_BODY_SOFT) {
                soft::SoftBody& body = softs_.solver()[softs_.index_of(collider.name.as.soft)];
                const double mass = body.settings().mass;
                if (body.is_pinned() || body.is_grabbed()) continue;
                impulse = impact_impulse(goos_, goo, level_, {number, mass, body.velocity()}, seconds);
                if (impulse == dvec3(0)) continue;
                body.add_velocity(impulse / mass);
                nearby_softs_[std::bit_cast<uint64_t>(collider.name.as)].added_mass.record_applied(
                    {mass, dvec3(0), glm::dmat3(1)}, {impulse});
            } else {
                const int index = colliders_.index_of(collider.name.as.collider);
                ColliderState& state = colliders_[index];
                const dvec3 velocity =
                    colliders_.motion_of(index).linear + (state.settled + state.deferred).linear / state.mass;
                impulse = impact_impulse(goos_, goo, level_, {number, state.mass, velocity}, seconds);
                if (impulse == dvec3(0)) continue;
                state.settled.linear += impulse;
            }
            goos_.nudge(goo, -impulse);
            has_slowed = true;
        }
    }
    return has_slowed;
}

void BodyCoupling::update_proxies() {
    Vector<SoftBodyProxy> proxies;
    for (auto& [bits, nearby] : nearby_softs_) {
        nearby.is_near = false;
        nearby.collider = -1;
    }
    double fastest_soft = 0;
    for (int soft = 0; goos_.count() > 0 && soft < softs_.solver().count(); ++soft)
        fastest_soft = max(fastest_soft, double(softs_.solver()[soft].top_speed()));
    Scratch<int> near(&scratch_);
    for (int goo = 0; goo < goos_.count() && softs_.solver().count() > 0; ++goo) {
        const GooMotion motion = goos_.solver().settled_motion(goo);
        const double seconds = (goos_.solver().latency() + 2) * kStep;
        const double speed = 1.3 * motion.top_speed + goos_.goo_commands(goo).surge + length(goos_.gravity()) * seconds;
        const Box<double> reach = motion.bounds.grown(speed * seconds + 4 * goos_[goo].body.cell_size);
        near.clear();
        softs_.solver().tree().find(reach.grown(fastest_soft * seconds), near);
        for (const int soft : near) {
            if (proxies.size() == kMaxProxies) break;
            const soft::SoftBody& body = softs_.solver()[soft];
            if (!body.bounds().grown(body.top_speed() * seconds).overlaps(reach) ||
                !body.layers.meets(goos_[goo].body.layers))
                continue;
            const OozeSoftId id = softs_.skin(soft).id;
            NearbySoftBody& nearby = nearby_softs_[std::bit_cast<uint64_t>(id)];
            if (std::exchange(nearby.is_near, true)) continue;
            SoftBodyProxy proxy = proxy_of(body, id);
            if (proxy.soup.triangles.empty()) continue;
            nearby.collider = int(level_.all().size() + proxies.size());
            proxies.push_back(std::move(proxy));
        }
    }
    add_crawler_proxies(proxies);
    level_.set_proxies(proxies);
    std::erase_if(nearby_softs_, [&](const auto& entry) {
        const auto id = std::bit_cast<OozeSoftId>(entry.first);
        if (!entry.second.is_near && softs_.has(id) && entry.second.last_impulse != dvec3(0))
            softs_.solver()[softs_.index_of(id)].wake();
        return !entry.second.is_near;
    });
}

void BodyCoupling::press_collider(const ContactLoad& load, double grounded_mass,
                                  const std::function<ContactPatch()>& make_patch) {
    if (load.on.kind != OOZE_BODY_COLLIDER || !colliders_.has(load.on.as.collider)) return;
    const int index = colliders_.index_of(load.on.as.collider);
    ColliderState& state = colliders_[index];
    if (state.swallowed) return;
    state.grounded_mass += grounded_mass;
    const dvec3 arm = load.arm - colliders_.offset_of(index);
    if (state.mass == 0) {
        state.settled += impulse_of(load, arm);
        return;
    }
    ContactPatch patch = make_patch();
    patch.arm = arm;
    patch.impulse += impulse_of(load, arm);
    state.added_mass.press(patch);
}

void BodyCoupling::press_with_goo(int goo, const ContactLoad& load) {
    if (load.on.kind == OOZE_BODY_CRAWLER && crawlers_.has(load.on.as.crawler))
        crawlers_.push(load.on.as.crawler, load.impulse);
    const auto make_patch = [&] {
        ContactPatch patch = contact_patch_of(goos_, goo, load);
        const int index = colliders_.index_of(load.on.as.collider);
        if (load.impulse != dvec3(0)) expel(goo, level_.collider(index), colliders_[index].mass, patch);
        return patch;
    };
    press_collider(load, goos_.solver().settled_motion(goo).grounded ? goos_[goo].mass() : 0, std::ref(make_patch));
    const auto nearby = nearby_softs_.find(std::bit_cast<uint64_t>(load.on.as));
    if (load.on.kind != OOZE_BODY_SOFT || nearby == nearby_softs_.end()) return;
    ContactPatch patch = contact_patch_of(goos_, goo, load);
    if (nearby->second.collider >= 0 && load.impulse != dvec3(0)) {
        expel(goo, level_.all_with_proxies()[nearby->second.collider],
              softs_.solver()[softs_.index_of(load.on.as.soft)].settings().mass, patch);
    }
    patch.arm = load.arm;
    patch.impulse += impulse_of(load, load.arm);
    nearby->second.added_mass.press(patch);
}

void BodyCoupling::expel(int goo, const Collider& body, double body_mass, ContactPatch& patch) {
    const dvec3 impulse = expelling_impulse(goos_, goo, patch, body, body_mass);
    patch.impulse.linear += impulse;
    goos_.correct(goo, -impulse);
}

bool BodyCoupling::is_movable(const OozeBody& name) const {
    return name.kind == OOZE_BODY_SOFT || (name.kind == OOZE_BODY_COLLIDER && colliders_.has(name.as.collider) &&
                                           colliders_[colliders_.index_of(name.as.collider)].mass > 0);
}

void BodyCoupling::before_softs() {
    for (int goo = 0; goo < goos_.count(); ++goo) {
        if (goos_[goo].is_paused) continue;
        const auto is_wanted = [&](const OozeBody& name) { return is_movable(name); };
        for (const ContactLoad& load : predict_loads(goos_, goo, level_, is_wanted, &scratch_))
            press_with_goo(goo, load);
        for (const ContactLoad& load : goos_.solver().readback(goo).loads) press_with_goo(goo, load);
    }
    for (auto& [bits, nearby] : nearby_softs_) push_soft(softs_.index_of(std::bit_cast<OozeSoftId>(bits)), nearby);
}

// The touched side gets the largest share, which squashes the body. An impulse on only the touched points would reach
// the rest too late, so only the steady part of the load goes to those, and dents the body.
void BodyCoupling::push_soft(int soft, NearbySoftBody& nearby) {
    soft::SoftBody& body = softs_.solver()[soft];
    const soft::RigidMotion motion = body.rigid_motion();
    const std::span<const soft::MassPoint> points = body.points();
    const double size = body.settings().size, point_mass = body.settings().mass / double(points.size());
    MassProperties mass_properties;
    for (const soft::MassPoint& point : points)
        mass_properties += MassProperties::around(point.position - motion.center, point_mass, 1e-3 * size);
    const SpatialVector rigid = {motion.velocity, motion.spin};
    const SpatialVector impulse = nearby.added_mass.settle(mass_properties, rigid, 1, kStep, goos_.gravity());
    nearby.added_mass.record_applied(mass_properties, impulse);
    apply_reactions(nearby.added_mass);
    if (body.is_asleep &&
        distance(impulse.linear, nearby.last_impulse) < 0.05 * mass_properties.mass * kEarthGravity * kStep)
        return;
    if (body.is_asleep) body.wake();
    nearby.last_impulse = impulse.linear;
    nearby.dent.follow_load(impulse.linear);
    if (nearby.added_mass.patches().empty()) return;

    const ContactPatch& patch = *std::ranges::max_element(nearby.added_mass.patches(), {}, &ContactPatch::added_mass);
    const dvec3 touched = normalize_or(patch.arm, vec3(0));
    Dent& dent = nearby.dent;
    dent.follow_patch(patch.arm, max(0.8 * patch.gyration, 0.2 * size));
    double weights = 1e-9;
    for (const soft::MassPoint& point : points) weights += dent.weight_at(point.position - motion.center);
    // The filter sees only the body's rigid motion, so the patch's damper must also act on the dent.
    constexpr double kMaxDamped = 0.7; // of a point's velocity in a step
    const double damped = min(patch.damping * kStep / (weights * point_mass), kMaxDamped);
    SpatialVector left = impulse;
    for (size_t i = 0; i < points.size(); ++i) {
        const dvec3 arm = points[i].position - motion.center;
        const dvec3 denting = dvec3(body.velocity_of(points[i])) - rigid.velocity_at(arm);
        const dvec3 change =
            (impulse.linear - dent.impulse) * (1.6 * dot(arm, touched) / (size * mass_properties.mass)) +
            (dent.impulse / (max(weights, 1.0) * point_mass) - denting * damped) * dent.weight_at(arm);
        body.add_velocity_change(i, change);
        left += SpatialVector::impulse_at(arm, -change * point_mass);
    }
    const SpatialVector change = mass_properties.motion_with(left);
    for (size_t i = 0; i < points.size(); ++i)
        body.add_velocity_change(i, change.velocity_at(points[i].position - motion.center));
}

void BodyCoupling::after_softs() {
    for (int soft = 0; colliders_.count() > 0 && soft < softs_.solver().count(); ++soft) {
        for (const ContactLoad& load : softs_.solver().member(soft).loads) {
            const soft::SoftBody& body = softs_.solver()[soft];
            press_collider(load, body.is_grounded ? body.settings().mass : 0,
                           [&] { return contact_patch_of(softs_, soft, load); });
            // A soft body stiffens under a rigid body, as it does under another soft body.
            float& borne = softs_.solver()[soft].load;
            if (is_movable(load.on) && dot(load.normal, goos_.gravity()) > 0.35 * length(goos_.gravity()))
                borne = max(borne, float(colliders_[colliders_.index_of(load.on.as.collider)].mass));
        }
    }
    for (const auto& [bits, nearby] : nearby_softs_) {
        soft::SoftBody& body = softs_.solver()[softs_.index_of(std::bit_cast<OozeSoftId>(bits))];
        body.is_grounded |= -dot(nearby.last_impulse, goos_.gravity()) >
                            0.25 * body.settings().mass * kStep * dot(goos_.gravity(), goos_.gravity());
    }
}

void BodyCoupling::settle(int steps, double elapsed, double dropped) {
    colliders_.for_each_active([&](int index) {
        ColliderState& state = colliders_[index];
        const double grounded_mass = std::exchange(state.grounded_mass, 0) / steps;
        if (state.swallowed) return;
        if (state.mass > 0) {
            state.settled = state.added_mass.settle(colliders_.mass_properties_of(index), colliders_.motion_of(index),
                                                    steps, elapsed, goos_.gravity());
            apply_reactions(state.added_mass);
        }
        if (dropped == 0 || grounded_mass == 0) return;
        // A steady load continued through the dropped time, but an impact did not. Only a load up to the bodies'
        // combined weight counts as steady.
        const double weights = (state.mass + grounded_mass) * length(goos_.gravity()) * steps * kStep;
        const double steady = min(weights / max(length(state.settled.linear), 1e-300), 1.0);
        state.settled += state.settled * (steady * dropped / (steps * kStep));
    });
    // The host's next frame is likely to be as long as this one.
    if (colliders_.count() > 0) limit_impacts(OOZE_BODY_COLLIDER, min(steps * kStep, Level::kLookahead));
}

void BodyCoupling::pass_to_ground(int goo, dvec3 impulse) {
    const dvec3 down = normalize_or(goos_.gravity(), vec3(0));
    const Vector<ContactLoad>& loads = goos_.solver().readback(goo).loads;
    const auto ground =
        std::ranges::max_element(loads, {}, [&](const ContactLoad& load) { return dot(load.impulse, down); });
    if (ground == loads.end() || dot(ground->impulse, down) <= 0 || ground->on.kind != OOZE_BODY_COLLIDER ||
        !colliders_.has(ground->on.as.collider) || is_movable(ground->on))
        return;
    const int index = colliders_.index_of(ground->on.as.collider);
    colliders_[index].settled +=
        SpatialVector::impulse_at(ground->arm - colliders_.offset_of(index), down * dot(impulse, down));
}

void BodyCoupling::apply_reactions(const AddedMassFilter& added_mass) {
    for (const ContactPatch& patch : added_mass.patches()) {
        if (patch.source.kind == OOZE_BODY_GOO && goos_.has(patch.source.as.goo) &&
            goos_[goos_.index_of(patch.source.as.goo)].particles > 0) {
            const int goo = goos_.index_of(patch.source.as.goo);
            const dvec3 reaction = reaction_of(patch, goos_[goo].mass(), goos_.gravity());
            goos_.correct(goo, reaction);
            pass_to_ground(goo, patch.reaction - reaction);
        } else if (patch.source.kind == OOZE_BODY_SOFT && softs_.has(patch.source.as.soft)) {
            soft::SoftBody& body = softs_.solver()[softs_.index_of(patch.source.as.soft)];
            const dvec3 change = reaction_of(patch, body.settings().mass, goos_.gravity()) / body.settings().mass;
            for (size_t i = 0; !body.is_asleep && i < body.points().size(); ++i) body.add_velocity_change(i, change);
        }
    }
}

} // namespace ooze
