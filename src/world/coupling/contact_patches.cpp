#include "world/coupling/contact_patches.h"

namespace ooze {
namespace {

// A spring of stiffness k that responds t late feeds an oscillation as a damper of -k t would. So a patch gets an added
// mass of kAddedMassFactor k t^2 and a damper of kDamping k t, which leaves a margin for a misjudged stiffness.
constexpr double kAddedMassFactor = 0.5, kDamping = 2;
constexpr double kMaxDampedFraction = 0.22; // the fraction of an airborne slime's mass that is damped in one lag

/// Stiffness in N/m: against a flat punch (Boussinesq), plus that of a thin layer on a hard base (Gent and Lindley
/// 1959).
double stiffness_of(const Goo& goo, double area, double thickness, double lag) {
    const MaterialParams& s = goo.body.material;
    const double radius = sqrt(area / kPi), weight = s.density * kEarthGravity;
    const double shear = min(s.shear_modulus, s.viscosity / lag + 10 * s.yield_stress) +
                         4 * goo.controls.hold() * weight * goo.body.radius;
    const double as_layer =
        min(1.5 * kPi * shear * radius * std::pow(radius / thickness, 3), s.bulk_modulus * area / thickness);
    return 8 * shear * radius + as_layer + weight * area + 2 * kPi * s.surface_tension;
}

/// Limits the added mass and damping by the slime's own mass, unless some other ground backs the slime.
ContactPatch within_mass(ContactPatch patch, double mass) {
    if (patch.is_grounded && !patch.is_support) return patch;
    patch.added_mass = min(patch.added_mass, mass);
    patch.damping = min(patch.damping, kMaxDampedFraction * mass / patch.lag);
    return patch;
}

} // namespace

ContactPatch contact_patch_of(const GooBodies& goos, int goo, const ContactLoad& load) {
    const GooMotion motion = goos.solver().settled_motion(goo);
    const GooBody& body = goos[goo].body;
    // A light touch holds only the goo's thin fringe, so the patch is larger than the load's area says.
    const double area = clamp(2 * kPi * load.spread * load.spread, load.area, 3 * load.area);
    const double lag = (goos.solver().latency() + 1) * kStep, radius = sqrt(area / kPi);
    const dvec3 normal = normalize_or(load.normal, {0, 1, 0});
    const double thickness = max(dot(motion.bounds.size(), abs(normal)), 2 * body.cell_size);
    const double lagging = stiffness_of(goos[goo], area, thickness, lag) * lag * lag;
    // 1.5 times a disc's added mass. Added mass that responds late needs damping too.
    const double added = min(2 * body.material.density * radius * radius * radius, goos[goo].mass());
    // A patch that has only just formed looks too small for its impulse.
    const double pushing = 2 * length(load.impulse) / max(motion.top_speed, sqrt(kEarthGravity * body.radius));
    return within_mass({.source = name_of(goos[goo].id),
                        .normal = load.normal,
                        .velocity = motion.velocity,
                        .gyration = 1.2 * max(load.spread, body.cell_size),
                        .added_mass = max(added + kAddedMassFactor * lagging, pushing),
                        .damping = (kDamping * lagging + added * (1 - kStep / lag)) / lag,
                        .lag = lag,
                        .is_grounded = motion.grounded && goos.gravity() != dvec3(0),
                        .walk = dvec3(goos.goo_commands(goo).direction.intent.move) * body.cell_size,
                        .is_asleep = goos.solver().is_asleep(goo),
                        .is_support = dot(normal, goos.gravity()) < -0.85 * length(goos.gravity())},
                       goos[goo].mass());
}

// A soft body's points are hard, so its patch is sized for a lag one step longer than the real lag.
ContactPatch contact_patch_of(const SoftBodies& softs, int soft, const ContactLoad& load) {
    constexpr double kLag = 2 * kStep;
    const soft::SoftBody& body = softs.solver()[soft];
    const double mass = body.settings().mass;
    return within_mass({.source = name_of(softs.skin(soft).id),
                        .normal = load.normal,
                        .velocity = body.velocity(),
                        .gyration = max(load.spread, 0.2 * body.settings().size),
                        .added_mass = mass + kAddedMassFactor * body.stiffness() * kLag * kLag,
                        .damping = 1.25 * body.stiffness() * kLag,
                        .lag = kLag,
                        .is_grounded = body.is_grounded},
                       mass);
}

// Loads from a GPU arrive so late that a light body would plough deep into the goo meanwhile.
Vector<ContactLoad> predict_loads(const GooBodies& goos, int goo, const Level& level,
                                  const std::function<bool(const OozeBody&)>& is_wanted, ScratchPool* scratch) {
    constexpr double kAreaOfCut = 2.0 / 3; // square cells per surface crossing, averaged over all slopes
    constexpr float kReach = 1;            // cells from the surface at which the nodes begin to push
    Vector<ContactLoad> loads;
    const GooBody& body = goos[goo].body;
    const GooMotion motion = goos.solver().settled_motion(goo);
    const double lag = goos.solver().latency() * kStep, cell = body.cell_size;
    if (lag == 0 || goos.solver().is_asleep(goo)) return loads;
    const dvec3 drift = goos.drift_of(goo);
    Scratch<int> near(scratch);
    level.find(motion.bounds.grown(length(drift) + cell), near);
    for (const int number : near) {
        const Collider& collider = level.all_with_proxies()[number];
        const dvec3 sweep = collider.velocity - motion.velocity;
        if (length(sweep) * lag < 0.5 * cell || !body.layers.meets_collider(collider.layers) ||
            !is_wanted(collider.name))
            continue;
        const Box<double> bounds = collider.loose_bounds().grown(length(collider.velocity) * kStep + cell);
        if (!bounds.overlaps(motion.bounds.grown(length(drift)))) continue;
        Vector<PlacedCollider> placed;
        to_grid_units({&collider, 1}, cell, placed);
        LevelQuery query = {placed.data(), level.bvh().nodes.data(), level.bvh().triangles.data()};
        const LevelQuery::LevelFrame frame = {placed[0].cell, 0, 1, body.layers.own, body.layers.mask};
        dvec3 positions(0), normals(0);
        double count = 0;
        goos.solver().readback(goo).density_grid.for_each_surface_point([&](dvec3 point) {
            point += drift;
            if (!bounds.overlaps({point, point})) return;
            const vec3 end = point / cell - dvec3(frame.origin);
            const auto nearest = query.closest_contact(frame, end, float(kStep), kReach, vec3(0));
            if (nearest.collider < 0) return;
            // Deep in a fast body, the nearest face is seldom the one that the goo has met.
            const auto met = query.first_contact(frame, end - vec3(motion.velocity * (lag / cell)), float(kStep - lag),
                                                 end, float(kStep));
            positions += point;
            normals += met.collider >= 0 ? met.normal : nearest.normal;
            ++count;
        });
        if (count == 0) continue;
        const double area = kAreaOfCut * count * cell * cell;
        loads.push_back({.on = collider.name,
                         .point = positions / count,
                         .arm = positions / count - collider.position - collider.velocity * kStep,
                         .normal = normals / count,
                         .area = area,
                         .spread = sqrt(area / (2 * kPi))});
    }
    return loads;
}

dvec3 expelling_impulse(const GooBodies& goos, int goo, const ContactPatch& patch, const Collider& body,
                        double body_mass) {
    // A patch's mean normal has length 1 on a plane, 1/2 on a hemisphere, and 0 on a fully enclosed body.
    constexpr double kSurrounded = 0.4, kFree = 0.6;
    constexpr double kGain = 0.3;
    const GooBody& goo_body = goos[goo].body;
    const double enclosure = clamp((kFree - length(patch.normal)) / (kFree - kSurrounded), 0.0, 1.0);
    if (enclosure == 0 || patch.is_shoving() || max_of(body.half_size) > goo_body.radius) return dvec3(0);
    const dvec3 up = normalize_or(-goos.gravity(), {0, 1, 0});
    const dvec3 center = body.center() - goos.drift_of(goo);
    if (!goos.solver().settled_motion(goo).bounds.overlaps({center, center})) return dvec3(0);
    if (goos[goo].controls.hold() == 0) {
        const MaterialParams& material = goo_body.material;
        const bool is_solid = material.yield_stress > 0.1 * material.density * kEarthGravity * goo_body.radius;
        if (!is_solid || !goos.solver().readback(goo).density_grid.cast(center, up, 2 * goo_body.radius))
            return dvec3(0);
    }
    // On the ground the body leaves sideways, which needs no lifting.
    dvec3 away = center - goos.solver().settled_motion(goo).center;
    if (patch.is_grounded) away -= up * dot(away, up);
    away = normalize_or(away, normalize(cross(up, abs(up.z) < 0.9 ? dvec3(0, 0, 1) : dvec3(1, 0, 0))));
    const double wanted_speed = 2 * sqrt(kEarthGravity * goo_body.radius);
    const double lacking = clamp(wanted_speed - dot(body.velocity - patch.velocity, away), 0.0, wanted_speed);
    const double reduced_mass = 1 / (1 / (body_mass + patch.added_mass) + 1 / goos[goo].mass());
    return away * (enclosure * kGain * reduced_mass * lacking);
}

// For grounded slime, the ground takes any load from above, and whatever the slime's own mass could not. A reaction
// that only slows the slime is applied whole; otherwise a push that the body never received would stay in the slime as
// momentum.
dvec3 reaction_of(const ContactPatch& patch, double mass, dvec3 gravity) {
    if (!patch.is_grounded) return patch.reaction;
    const dvec3 up = normalize_or(-gravity, {0, 1, 0});
    const dvec3 owed = patch.reaction - up * (dot(patch.normal, up) < 0.5 ? dot(patch.reaction, up) : 0);
    const dvec3 borne = owed * min(mass / patch.last_added_mass, 1.0);
    if (patch.is_shoving()) return borne;
    const dvec3 velocity = patch.likely_velocity();
    const dvec3 backward = normalize_or(-velocity, vec3(0));
    const double slowing = min(dot(owed, backward), mass * length(velocity));
    return borne + backward * max(slowing - dot(borne, backward), 0.0);
}

} // namespace ooze
