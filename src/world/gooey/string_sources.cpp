#include "world/gooey/string_sources.h"

namespace ooze {
namespace {

constexpr size_t kBondsOnCollider = 5, kMaxBonds = 15;

constexpr int kStepsAfterPeel = 10;

bool is_stringy(const Goo& goo) { return goo.particles > 0 && stringiness_of(goo.def) > 0; }

} // namespace

void StringSources::step(uint64_t step) {
    std::erase_if(sources_, [&](const auto& entry) { return !goos_.has(std::bit_cast<OozeGooId>(entry.first)); });
    for (int goo = 0; goo < goos_.count(); ++goo) {
        if (!is_stringy(goos_[goo]) || goos_.solver().is_asleep(goo)) continue;
        Source& source = sources_[std::bit_cast<uint64_t>(goos_[goo].id)];
        watch_colliders(goo, source);
        bridge(goo, source);
        // These two are slower, so the bodies take turns.
        const uint64_t turn = step + goos_[goo].id.index;
        if (turn % 4 == 0) watch_other_goo(goo, source);
        if (turn % 2 == 1 && goos_[goo].controls.hold() == 0) watch_necks(goo);
    }
}

std::optional<StringEnd> StringSources::end_near(int goo, dvec3 point) const {
    const CoarseDensityGrid& grid = goos_.solver().readback(goo).density_grid;
    std::optional<SurfaceHit> found = grid.project(point);
    if (!found) found = grid.nearest(point);
    if (!found) return {};
    return StringEnd{StringEnd::kOnGoo, goos_[goo].id, {{}, found->point, found->normal}};
}

void StringSources::watch_colliders(int goo, Source& source) {
    std::erase_if(source.bonds, [&](const ColliderPoint& bond) {
        if (wet_spots_.find(bond.collider) == nullptr) return true;
        if (wet_spots_.is_wet(goo, wet_spots_.in_world(bond))) return false;
        if (peel(goo, bond)) source.calm_steps = kStepsAfterPeel;
        return true;
    });
    // A patch that is peeling gets no new bonds, or it would make a curtain of thin strings.
    source.calm_steps = max(source.calm_steps - 1, 0);
    if (source.calm_steps > 0) return;
    for (const ContactLoad& load : goos_.solver().readback(goo).loads) {
        const auto is_on_it = [&](const ColliderPoint& bond) { return is_same(name_of(bond.collider), load.on); };
        if (size_t(std::ranges::count_if(source.bonds, is_on_it)) >= kBondsOnCollider ||
            source.bonds.size() >= kMaxBonds)
            continue;
        const std::optional<ColliderPoint> spot = wet_spots_.pick(goo, load, random_);
        if (!spot) continue;
        const ColliderPoint bond = wet_spots_.in_collider(*spot);
        const auto is_near = [&](const ColliderPoint& other) {
            return is_on_it(other) &&
                   distance(other.point, bond.point) < max(0.4 * load.spread, goos_[goo].body.cell_size);
        };
        if (std::ranges::none_of(source.bonds, is_near)) source.bonds.push_back(bond);
    }
}

// As glue does between two plates, goo leaves strings from wall to wall, which show once its bulk has sagged or necked.
void StringSources::bridge(int goo, Source& source) {
    const double slow = 0.05 * std::sqrt(kEarthGravity * goos_[goo].body.radius);
    Vector<ColliderPoint>& bonds = source.bonds;
    const size_t old_count = bonds.size();
    for (size_t a = 0; source.calm_steps == 0 && a < bonds.size(); ++a) {
        for (size_t b = a + 1; b < bonds.size(); ++b) {
            if (is_same(name_of(bonds[a].collider), name_of(bonds[b].collider))) continue;
            const ColliderPoint first = wet_spots_.in_world(bonds[a]), second = wet_spots_.in_world(bonds[b]);
            const dvec3 parting = wet_spots_.find(second.collider)->velocity_at(second.point) -
                                  wet_spots_.find(first.collider)->velocity_at(first.point);
            if (dot(first.normal, second.normal) > -0.7f || dot(vec3(parting), first.normal) < slow ||
                distance(first.point, second.point) > 2.5 * goos_[goo].body.radius)
                continue;
            strings_.add(goo, {{{StringEnd::kOnCollider, {}, bonds[a]}, {StringEnd::kOnCollider, {}, bonds[b]}}},
                         random_.between(0.45f, 1.3f), 0.9);
            bonds.erase(bonds.begin() + ptrdiff_t(b));
            bonds.erase(bonds.begin() + ptrdiff_t(a));
            b = a;
        }
    }
    if (bonds.size() < old_count) source.calm_steps = 4 * kStepsAfterPeel;
}

bool StringSources::peel(int index, const ColliderPoint& bond) {
    const Goo& goo = goos_[index];
    const ColliderPoint spot = wet_spots_.in_world(bond);
    const GooMotion motion = goos_.solver().settled_motion(index);
    const vec3 parting = motion.velocity - wet_spots_.find(bond.collider)->velocity_at(spot.point);
    const double lifting = dot(parting, spot.normal), slow = 0.15 * std::sqrt(kEarthGravity * goo.body.radius);
    if (length(project_on_plane(parting, spot.normal)) > 2.5 * max(lifting, 0.0) + slow) return false;
    const double up = dot(spot.normal, normalize_or(-goo.controls.gravity_or(goos_.gravity()), vec3(0)));
    // Goo that only slumps or sways on the ground makes no strings there.
    if (up > 0.5 && lifting < (goo.controls.hold() > 0 ? 3 : 0.5) * slow) return false;
    const dvec3 start = wet_spots_.as_last_seen(index, spot) + dvec3(spot.normal) * (0.3 * goo.body.cell_size);
    const double reach = 4 * goo.body.cell_size + 2 * length(parting) * kStep;
    const auto above = goos_.solver().readback(index).density_grid.cast(
        start, normalize_or(spot.normal + parting * float(0.2 / (length(parting) + slow)), spot.normal), reach);
    if (!above) return false;
    // The strings under a character's jump are thin, so that they soon snap and hardly hold it back.
    const bool is_foot = goo.controls.hold() > 0 && up > 0.5;
    const float size = random_.between(0.45f, 1.25f);
    strings_.add(index,
                 {{{StringEnd::kOnCollider, {}, bond}, {StringEnd::kOnGoo, goo.id, {{}, above->point, above->normal}}}},
                 size * (is_foot ? 0.65 : 0.9), is_foot ? 0.55 : 0.62);
    return true;
}

void StringSources::join(int goo, int other, dvec3 center, vec3 normal, double disc_radius, int count) {
    for (int i = 0; i < count; ++i) {
        const dvec3 point = center + dvec3(project_on_plane(point_in_ball(random_), normal)) * disc_radius;
        const std::optional<StringEnd> own = end_near(goo, point), theirs = end_near(other, point);
        if (own && theirs) strings_.add(goo, {*own, *theirs}, random_.between(0.35f, 0.9f), 0.6);
    }
}

void StringSources::watch_other_goo(int goo, Source& source) {
    const GooSolver& solver = goos_.solver();
    const GooMotion motion = solver.settled_motion(goo);
    const size_t old_count = source.touches.size();
    near_.clear();
    goos_.tree().find(motion.bounds, near_);
    for (const int other : near_) {
        if (other == goo || (other < goo && is_stringy(goos_[other])) ||
            !goos_[goo].body.layers.meets(goos_[other].body.layers))
            continue;
        if (const auto met = solver.readback(goo).density_grid.meet(solver.readback(other).density_grid))
            source.touches.push_back({goos_[other].id, met->point - motion.center, met->normal});
    }
    for (const Touch& old : std::span(source.touches).first(old_count)) {
        const auto is_same_goo = [&](const Touch& touch) { return is_same(name_of(touch.other), name_of(old.other)); };
        if (!goos_.has(old.other) || std::ranges::count_if(source.touches, is_same_goo) > 1) continue;
        const int other = goos_.index_of(old.other);
        const double radius = min(goos_[goo].body.radius, goos_[other].body.radius);
        if (dot(vec3(motion.velocity - solver.settled_motion(other).velocity), old.normal) >
            0.1 * std::sqrt(kEarthGravity * radius))
            join(goo, other, motion.center + old.offset, old.normal, 0.35 * radius, 3);
    }
    source.touches.erase(source.touches.begin(), source.touches.begin() + ptrdiff_t(old_count));
}

void StringSources::watch_necks(int goo) {
    const double cell = goos_[goo].body.cell_size;
    for (const std::array<dvec3, 2>& neck : goos_.solver().readback(goo).density_grid.necks()) {
        const dvec3 middle = (neck[0] + neck[1]) / 2.0;
        if (wet_spots_.is_near_level(goo, middle, 1.2 * cell)) continue;
        // Each end is looked for from within its own part, so that the two cannot fall on the same one.
        const dvec3 inward = normalize(neck[1] - neck[0]) * (0.5 * cell);
        const std::optional<StringEnd> first = end_near(goo, neck[0] - inward),
                                       second = end_near(goo, neck[1] + inward);
        if (first && second && !strings_.joins({first->place.point, second->place.point}, 1.5 * cell))
            strings_.add(goo, {*first, *second}, random_.between(0.6f, 0.75f), 0.8);
    }
}

void StringSources::join_halves(const OozeEvent& split) {
    if (!goos_.has(split.body.as.goo) || !goos_.has(split.other.as.goo)) return;
    const int goo = goos_.index_of(split.body.as.goo);
    if (is_stringy(goos_[goo]))
        join(goo, goos_.index_of(split.other.as.goo), load3(split.point), load3(split.normal),
             0.8 * goos_[goo].body.radius, 6);
}

void StringSources::attach_spat(int goo, OozeColliderId collider, dvec3 velocity) {
    if (!is_stringy(goos_[goo])) return;
    const Collider& solid = *wet_spots_.find(collider);
    const vec3 back = normalize_or(-velocity, {0, -1, 0});
    Vector<ColliderPoint>& bonds = sources_[std::bit_cast<uint64_t>(goos_[goo].id)].bonds;
    for (int i = 0; i < 4 && bonds.size() < kMaxBonds; ++i) {
        const dvec3 offset = dvec3(0.5f * (point_in_ball(random_) + back)) * -max_of(-solid.half_size);
        bonds.push_back(wet_spots_.in_collider({collider, solid.center() + offset, back}));
    }
}

void StringSources::serialize(Archive& archive) {
    archive("random", random_);
    archive("sources", sources_);
}

} // namespace ooze
