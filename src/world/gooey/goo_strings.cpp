#include "world/gooey/goo_strings.h"

#include <glm/gtx/closest_point.hpp>

namespace ooze {
namespace {

constexpr size_t kMaxStringsOfGoo = 24;
constexpr double kMaxLentFraction = 0.08;

// The bulk relaxes in some 0.02 s, which would give no strings, so strings have polymers of their own. Their constants
// scale with the body as the presets do.
StringMaterial string_material_of(const Goo& goo, double radius) {
    const MaterialParams& bulk = goo.body.material;
    const double size = goo.body.radius, weight = bulk.density * kEarthGravity * size; // Pa
    return {.density = bulk.density,
            .viscosity = weight * std::sqrt(size / kEarthGravity) *
                         clamp(0.5 * bulk.viscosity / (weight * std::sqrt(size / kEarthGravity)), 0.3, 1.0),
            .modulus = 0.11 * weight,
            .relaxation = stringiness_of(goo.def),
            .surface_tension = 0.01 * weight * size,
            .min_radius = min(0.04 * goo.body.cell_size, 0.006 * size),
            .max_radius = 1.5 * radius};
}

} // namespace

void GooStrings::Entry::serialize(Archive& archive) {
    archive("owner", owner);
    archive("ends", ends);
    archive("string", string);
    archive("age", age);
    archive("feed", feed);
    archive("flare", flare);
    archive.expect(feed >= 0 && feed <= 1 && flare >= 0);
}

void GooStrings::insert(Entry entry) {
    entries_.insert(std::ranges::upper_bound(entries_, key_of(entry), {}, key_of), std::move(entry));
}

void GooStrings::add(int index, const std::array<StringEnd, 2>& ends, double radius, double feed) {
    constexpr int kSegments = 14;
    const Goo& goo = goos_[index];
    const double cell = goo.body.cell_size;
    const std::optional<dvec3> from = position_of(ends[0]), to = position_of(ends[1]);
    radius = min(radius * cell, 0.15 * goo.body.radius);
    if (!from || !to || owned_by(goo.id).size() >= kMaxStringsOfGoo ||
        volume_of(goo.id) > kMaxLentFraction * ooze::volume_of(goo.particles, cell))
        return;
    Entry entry = {goo.id, ends, {string_material_of(goo, radius)}, 0, feed};
    entry.flare = entry.is_neck() ? 0.4 * radius : 1.3 * radius + 0.2 * cell;
    if (goo.controls.hold() > 0) entry.flare = min(entry.flare, 0.12 * goo.body.radius); // for coarse cells
    // A string that is seen late has been stretched already.
    const double volume =
        min(kPi * radius * radius * 1.5 * cell * std::pow(max(distance(*from, *to) / (1.5 * cell), 1.0), feed),
            kMaxLentFraction / 8 * ooze::volume_of(goo.particles, cell));
    for (int i = 0; i <= kSegments; ++i) {
        const double t = double(i) / kSegments, from_middle = 2 * t - 1 + 1.0 / kSegments;
        const double share = (0.75 + 0.75 * from_middle * from_middle) * random_.between(0.96f, 1.04f) / kSegments;
        entry.string.points.push_back({.position = mix(*from, *to, t),
                                       .volume = i < kSegments ? volume * share : 0,
                                       .gathers = int(i > 2 && i < kSegments - 2 && random_.between(0, 1) < 0.25f)});
    }
    insert(std::move(entry));
}

bool GooStrings::joins(const std::array<dvec3, 2>& points, double within) const {
    const dvec3 middle = (points[0] + points[1]) / 2.0;
    return std::ranges::any_of(entries_, [&](const Entry& entry) {
        if (entry.ends[0].kind != StringEnd::kOnGoo || entry.ends[1].kind != StringEnd::kOnGoo) return false;
        const dvec3 from = entry.ends[0].place.point, span = entry.ends[1].place.point - from;
        const double along = dot(middle - from, span) / max(dot(span, span), 1e-300);
        return along > 0 && along < 1 && distance(from + span * along, middle) < within;
    });
}

void GooStrings::transfer(OozeGooId from, OozeGooId to) {
    for (Entry& entry : entries_) {
        for (OozeGooId* id : {&entry.owner, &entry.ends[0].goo, &entry.ends[1].goo})
            *id = is_same(name_of(*id), name_of(from)) ? to : *id;
    }
    std::ranges::stable_sort(entries_, {}, key_of);
}

std::optional<dvec3> GooStrings::position_of(const StringEnd& end) const {
    if (end.kind == StringEnd::kOnCollider && wet_spots_.find(end.place.collider) != nullptr)
        return wet_spots_.in_world(end.place).point;
    if (end.kind != StringEnd::kOnGoo || !goos_.has(end.goo)) return {};
    const int goo = goos_.index_of(end.goo);
    return end.place.point + goos_.drift_of(goo) + end.slip * (goos_.solver().age(goo) * kStep);
}

bool GooStrings::is_inside(int goo, dvec3 point) const {
    return goos_.solver().readback(goo).density_grid.fill_at(point - goos_.drift_of(goo)) >= 0.5f;
}

void GooStrings::follow(StringEnd& end, dvec3 toward) {
    constexpr double kFurthestJump = 4, kFurthestBeyond = 40, kCreep = 0.04; // cells in a step
    if (!position_of(end)) end = {};
    if (end.kind != StringEnd::kOnGoo) return;
    const int goo = goos_.index_of(end.goo);
    const GooSolver& solver = goos_.solver();
    if (solver.is_asleep(goo) && goos_[goo].particles > 0) return void(end.slip = dvec3(0));
    const double cell = goos_[goo].body.cell_size;
    // The root creeps toward the pull, so that the string comes to leave the surface squarely.
    const dvec3 creep = project_on_plane(normalize_or(toward / cell, vec3(0)), end.place.normal) * float(kCreep * cell);
    const dvec3 expected = end.place.point + (solver.settled_motion(goo).velocity + end.slip) * kStep + creep;
    const CoarseDensityGrid& grid = solver.readback(goo).density_grid;
    std::optional<SurfaceHit> found = grid.project(expected);
    if (!found) found = grid.nearest(expected);
    if (!found || distance(found->point, expected) > kFurthestJump * cell) {
        // A bead that held the end has thinned away, so the string goes on to the goo beyond.
        found = grid.cast(expected, normalize_or(-toward / cell, -end.place.normal), kFurthestBeyond * cell);
        if (!found) return void(end = {});
        end = {end.kind, end.goo, {{}, found->point, found->normal}};
        return;
    }
    // The grid is coarse, so small corrections are smoothed.
    const dvec3 error = found->point - expected;
    end.place.point = expected + error * clamp(length(error) / cell, 0.4, 1.0);
    end.place.normal = normalize_or(mix(end.place.normal, vec3(found->normal), 0.3f), found->normal);
    end.slip = dvec3(end.place.normal) * dot(0.95 * end.slip + 0.3 * error / kStep, dvec3(end.place.normal));
}

// A string's mass stays in its goo's particles, so its ends get equal and opposite impulses. The pull is explicit, so
// it only ever slows the ends' parting, and by no more than the lighter end can bear. Together, strings pull a
// character by at most 3% of its weight, and a prop by 10%.
void GooStrings::pull_ends(const Entry& entry, const std::array<dvec3, 2>& impulses) {
    double lightest = 1e300, limit = 1e300; // kg
    const auto strings = double(owned_by(entry.owner).size());
    std::array<dvec3, 2> velocities{};
    for (int i = 0; i < 2; ++i) {
        const StringEnd& end = entry.ends[i];
        if (!position_of(end)) return;
        double mass = 0, share = 0.1 / strings;
        if (end.kind == StringEnd::kOnGoo) {
            const int goo = goos_.index_of(end.goo);
            mass = goos_[goo].mass();
            share = goos_[goo].controls.hold() > 0 ? 0.03 / strings : 0.05;
            velocities[i] = goos_.solver().settled_motion(goo).velocity;
        } else {
            if (colliders_.has(end.place.collider)) mass = colliders_[colliders_.index_of(end.place.collider)].mass;
            velocities[i] = entry.string.end_point(i).velocity;
        }
        if (mass == 0) continue;
        lightest = min(lightest, mass);
        limit = min(limit, share * mass);
    }
    dvec3 pull = (impulses[0] - impulses[1]) / 2.0;
    const double size = max(length(pull), 1e-300), parting = max(dot(velocities[1] - velocities[0], pull) / size, 0.0);
    const double stopping = lightest * parting / (4 * strings);
    pull *= std::min({limit * kEarthGravity * kStep, stopping, size}) / size;
    for (int i = 0; i < 2; ++i, pull = -pull) {
        const StringEnd& end = entry.ends[i];
        if (end.kind == StringEnd::kOnGoo) goos_.nudge(goos_.index_of(end.goo), pull);
        if (end.kind != StringEnd::kOnCollider || !colliders_.has(end.place.collider)) continue;
        const int index = colliders_.index_of(end.place.collider);
        const dvec3 center = probes_.level().collider(index).position + colliders_.offset_of(index);
        colliders_[index].deferred += SpatialVector::impulse_at(entry.string.end_point(i).position - center, pull);
    }
}

void GooStrings::collide(Entry& entry, int goo) {
    Vector<StringPoint>& points = entry.string.points;
    Box<double> bounds;
    for (const StringPoint& point : points) {
        bounds.include(point.position);
        bounds.include(point.position - point.velocity * kStep);
    }
    const LevelProbe& probe = probes_[goos_[goo].def.mask];
    const double skin = entry.string.material.min_radius;
    probe.gather(bounds.grown(skin));
    for (size_t i = entry.ends[0].kind == StringEnd::kFree ? 0 : 1;
         i + (entry.ends[1].kind == StringEnd::kFree ? 0 : 1) < points.size(); ++i) {
        StringPoint& point = points[i];
        const auto hit = probe.cast_at_gathered(point.position - point.velocity * kStep, point.position);
        const bool had_landed = std::exchange(point.is_landed, int(hit.has_value())) != 0;
        if (!hit) continue;
        const Collider& collider = probes_.level().all()[hit->collider];
        point.position = hit->point + dvec3(hit->normal) * skin;
        point.velocity = collider.velocity_at(hit->point);
        if (!had_landed && dot(dvec3(hit->normal), goos_.gravity()) < 0 && ball_radius(point.bead) > 2 * skin)
            stains_.add(goo, {collider.name.as.collider, hit->point, hit->normal}, 0.3f);
    }
}

// The beads along a thread thin away, and the strings between them then come to span the same gap.
bool GooStrings::is_doubled(const Entry& entry, double cell_size) const {
    if (!entry.is_neck()) return false;
    return std::ranges::any_of(owned_by(entry.owner), [&](const Entry& other) {
        return other.is_neck() && other.string.greatest_radius() > entry.string.greatest_radius() &&
               std::ranges::all_of(entry.ends, [&](const StringEnd& end) {
                   return distance(end.place.point, glm::closestPointOnLine(end.place.point, other.ends[0].place.point,
                                                                            other.ends[1].place.point)) < 4 * cell_size;
               });
    });
}

bool GooStrings::retract(Entry& entry, int goo) {
    constexpr double kYoung = 0.1, kOldest = 12; // s; and relaxation times
    GooString& string = entry.string;
    int held = 0;
    for (int end = 0; end < 2; ++end) {
        if (entry.ends[end].kind == StringEnd::kFree) string.gather_free_end(end);
        held += int(entry.ends[end].kind != StringEnd::kFree);
        if (entry.ends[end].kind != StringEnd::kOnGoo || entry.age < kYoung || string.segments() < 3) continue;
        const StringPoint root = string.end_point(end);
        const dvec3 next = string.points[end == 0 ? 2 : string.segments() - 2].position;
        if (!is_inside(goos_.index_of(entry.ends[end].goo), next)) continue;
        string.drop_segment(end);
        (end == 0 ? string.points.front() : string.points.back()).position = root.position;
    }
    if (entry.age < kYoung) return true;
    const bool is_bridge = entry.ends[0].kind == StringEnd::kOnCollider && entry.ends[1].kind == StringEnd::kOnCollider;
    if (!is_bridge &&
        std::ranges::all_of(string.points, [&](const StringPoint& point) { return is_inside(goo, point.position); }))
        return false;
    // A stub shrinks into what holds it.
    const bool is_stub = held > 0 && string.length() < 3 * max(string.greatest_radius(), entry.flare);
    if (is_stub || entry.age > kOldest * string.material.relaxation || is_doubled(entry, goos_[goo].body.cell_size)) {
        for (StringPoint& point : string.points) {
            point.volume *= 0.85;
            point.bead *= 0.85;
        }
        entry.flare *= 0.93;
    }
    return string.greatest_radius() > 0.5 * string.material.min_radius;
}

void GooStrings::advance(Entry& entry, Vector<Entry>& born) {
    const int goo = goos_.index_of(entry.owner);
    GooString& string = entry.string;
    for (int end = 0; end < 2; ++end)
        follow(entry.ends[end], string.points[string.points.size() / 2].position - string.end_point(end).position);
    const GooString::Holds holds = {position_of(entry.ends[0]), position_of(entry.ends[1])};
    const bool is_fed =
        holds[0] && holds[1] &&
        volume_of(entry.owner) < kMaxLentFraction * ooze::volume_of(goos_[goo].particles, goos_[goo].body.cell_size);
    // Only what the ends pull apart is fed. What sags just thins.
    const double before = distance(string.end_point(0).position, string.end_point(1).position);
    const double feed =
        is_fed && distance(*holds[0], *holds[1]) > 1.002 * before && before > 0.75 * string.length() ? entry.feed : 0;
    pull_ends(entry, string.step(holds, goos_[goo].controls.gravity_or(goos_.gravity()), feed));
    collide(entry, goo);
    string.thin();
    string.refine();
    entry.age += kStep;

    // A string with a free end snaps again only to let a drop fall.
    const double drop = ball_radius(string.end_point(holds[0] ? 1 : 0).bead);
    if (!(holds[0] && holds[1]) && (!(holds[0] || holds[1]) || drop < 3 * string.material.min_radius)) return;
    if (std::optional<GooString> other = string.snap()) {
        born.push_back(entry);
        born.back().string = std::move(*other);
        born.back().ends[0] = entry.ends[1] = {};
    }
}

void GooStrings::step() {
    std::erase_if(entries_, [&](const Entry& entry) { return !goos_.has(entry.owner); });
    Vector<Entry> born;
    for (Entry& entry : entries_) advance(entry, born);
    for (Entry& entry : born) insert(std::move(entry));
    for (Entry& entry : entries_) {
        if (!retract(entry, goos_.index_of(entry.owner)) ||
            !(entry.string.length() < 1e4 * entry.string.material.max_radius))
            entry.owner = {};
    }
    std::erase_if(entries_, [](const Entry& entry) { return entry.owner.generation == 0; });
}

double GooStrings::volume_of(OozeGooId goo) const {
    double volume = 0;
    for (const Entry& entry : owned_by(goo)) volume += entry.string.volume();
    return volume;
}

Vector<StringRing> GooStrings::rings_of(OozeGooId goo, double lead) const {
    Vector<StringRing> rings;
    for (const Entry& entry : owned_by(goo)) {
        // The flare grows from nothing, and shrinks with the string, so that neither pops.
        const double flare = min(entry.flare * min(entry.age / 0.05, 1.0), 5 * entry.string.greatest_radius());
        std::array<std::optional<StringRoot>, 2> roots;
        for (int i = 0; i < 2; ++i) {
            const StringEnd& end = entry.ends[i];
            if (!position_of(end)) continue;
            roots[i] = end.kind == StringEnd::kOnGoo
                           ? StringRoot{end.place.normal, flare, 2 * goos_[goos_.index_of(end.goo)].body.cell_size}
                           : StringRoot{wet_spots_.in_world(end.place).normal, flare, 0.1 * flare};
        }
        append_rings(entry.string, roots, lead, rings);
    }
    return rings;
}

void GooStrings::serialize(Archive& archive) {
    archive("random", random_);
    archive("strings", entries_);
    archive.expect(std::ranges::is_sorted(entries_, {}, key_of));
}

} // namespace ooze
