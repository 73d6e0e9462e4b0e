#include "world/events/event_detector.h"

#include <algorithm>

#include "goo/bubble.h"
#include "world/events/event.h"

namespace ooze {
namespace {

constexpr uint64_t kMemory = 5;      // steps for which a touch is remembered, so that a tremble is not news
constexpr uint64_t kLeastFlight = 4; // steps, before a landing

bool is_slime(const OozeBody& body) { return body.kind == OOZE_BODY_GOO || body.kind == OOZE_BODY_SOFT; }

} // namespace

uint64_t* EventDetector::Track::last_touch_of(const OozeBody& other, uint64_t step) {
    std::erase_if(touched, [&](const auto& old) { return old.second + kMemory < step; });
    const auto found = std::ranges::find_if(touched, [&](const auto& old) { return is_same(old.first, other); });
    return found != touched.end() ? &found->second : nullptr;
}

void EventDetector::Track::keep_touch(const OozeBody& other, uint64_t step) {
    uint64_t* last = last_touch_of(other, step);
    if (last == nullptr) return;
    if (*last == last_stood) ++last_stood;
    ++*last;
}

void EventDetector::Track::keep_touches() {
    for (auto& [other, last] : touched) ++last;
    ++last_stood;
}

EventDetector::Track& EventDetector::track_of(const OozeBody& body) {
    Vector<Track>& tracks = body.kind == OOZE_BODY_GOO    ? goo_tracks_
                            : body.kind == OOZE_BODY_SOFT ? soft_tracks_
                                                          : prop_tracks_;
    const auto id = std::bit_cast<OozeGooId>(body.as);
    if (id.index >= tracks.size()) tracks.resize(id.index + 1);
    if (tracks[id.index].generation != id.generation) tracks[id.index] = {id.generation, {}, step_};
    return tracks[id.index];
}

EventDetector::Party EventDetector::party_of(const OozeBody& body, dvec3 point, int steps_ago) {
    if (body.kind == OOZE_BODY_GOO) {
        const Goo& goo = cast_.goos[cast_.goos.index_of(body.as.goo)];
        return {body, track_of(body).velocities[0], goo.mass(), goo.body.radius};
    }
    if (body.kind == OOZE_BODY_SOFT) {
        const soft::Body& soft = cast_.softs.solver()[cast_.softs.index_of(body.as.soft)];
        return {body, track_of(body).velocities[steps_ago], soft.settings().mass,
                ball_radius(soft.form().volume) * soft.settings().size};
    }
    if (!cast_.colliders.has(body.as.collider)) return {body, dvec3(0), 0, 0};
    const int index = cast_.colliders.index_of(body.as.collider);
    const Collider& solid = cast_.probes.level().collider(index);
    const double mass = cast_.colliders[index].mass;
    return {
        body,
        (mass > 0 ? track_of(body).velocities[steps_ago] : solid.velocity) + cross(solid.spin, point - solid.position),
        mass, 0};
}

void EventDetector::touch(OozeBody body, OozeBody other, dvec3 point, vec3 normal, int steps_ago) {
    const vec3 up = direction_or(-cast_.goos.gravity(), {0, 1, 0});
    // Of two slimes, the upper one tells of it.
    if (is_slime(other) && dot(normal, up) < 0) {
        std::swap(body, other);
        normal = -normal;
    }
    const auto is_new_to = [&](const OozeBody& one, const OozeBody& met) {
        Track& track = track_of(one);
        uint64_t* last = track.last_touch_of(met, step_);
        (last != nullptr ? *last : track.touched.emplace_back(met, 0).second) = step_;
        return last == nullptr;
    };
    if (is_slime(other)) is_new_to(other, body);
    const bool is_new = is_new_to(body, other);
    const bool lands = dot(normal, up) > 0.5f && std::exchange(track_of(body).last_stood, step_) + kLeastFlight < step_;
    if (!is_new && !lands) return;

    const Party own = party_of(body, point, steps_ago), met = party_of(other, point, steps_ago);
    OozeEvent& event = events_.emplace_back(
        event_at(lands ? OOZE_EVENT_LANDED : OOZE_EVENT_TOUCHED, body, point, normal, own.radius, other));
    event.speed = float(max(dot(met.velocity - own.velocity, dvec3(normal)), 0.0));
    event.impulse = float(event.speed * (met.mass > 0 ? own.mass * met.mass / (own.mass + met.mass) : own.mass));
}

void EventDetector::watch_goos() {
    // A GPU tells of a touch late, and by then the other has been pushed since a step before it.
    const int latency = cast_.goos.solver().latency(), steps_ago = latency > 0 ? latency + 1 : 0;
    for (int goo = 0; goo < cast_.goos.count(); ++goo) {
        for (const Load& load : cast_.goos.solver().glimpse(goo).loads) {
            // A wall holds the nodes near it before the goo gets there.
            if (load.impulse == dvec3(0) || (load.on.kind == OOZE_BODY_SOFT && !cast_.softs.has(load.on.as.soft)))
                continue;
            touch(name_of(cast_.goos[goo].id), load.on, load.point, direction_or(load.normal, {0, 1, 0}), steps_ago);
        }
        watch_bubbles(goo);
    }
}

// Telling whether two touch is slow, so only some are looked at in a step. The rest are taken to be as they were.
void EventDetector::watch_goo_pairs() {
    constexpr size_t kMostLooks = 16;
    constexpr uint64_t kStepsBetweenLooks = 4; // at two that touch
    const Goos& goos = cast_.goos;
    const GooSolver& solver = goos.solver();
    Scratch<Box<double>> bounds(goos.count(), &scratch_);
    for (int a = 0; a < goos.count(); ++a) bounds[a] = solver.settled_motion(a).bounds.grown(goos[a].body.cell_size);
    Scratch<ivec2> pairs(&scratch_);
    Scratch<int> near(&scratch_);
    for (int a = 0; a < goos.count(); ++a) {
        near.clear();
        goos.tree().find(bounds[a], near);
        for (const int b : near) {
            if (b < a && bounds[a].overlaps(bounds[b]) && goos[a].body.layers.meets(goos[b].body.layers))
                pairs.emplace_back(a, b);
        }
    }
    for (size_t i = 0, looks = 0, first = next_pair_; i < pairs.size(); ++i) {
        const ivec2 pair = pairs[(first + i) % pairs.size()];
        const OozeBody a = name_of(goos[pair.x].id), b = name_of(goos[pair.y].id);
        const bool touched = track_of(a).last_touch_of(b, step_) != nullptr;
        if (looks == kMostLooks || solver.is_asleep(pair.x) || (touched && step_ % kStepsBetweenLooks != 0)) {
            if (touched) {
                track_of(a).keep_touch(b, step_);
                track_of(b).keep_touch(a, step_);
            }
            continue;
        }
        ++looks;
        next_pair_ = (first + i + 1) % pairs.size();
        if (const auto met = solver.glimpse(pair.x).sketch.meet(solver.glimpse(pair.y).sketch))
            touch(a, b, met->point, met->normal);
    }
}

// Only the GPU knows which particle carries a bubble, so it is heard somewhere on top.
void EventDetector::watch_bubbles(int index) {
    const Goo& goo = cast_.goos[index];
    const double clock = double(step_ % kBubbleClockSteps) * OOZE_STEP_SECONDS;
    for (int i = 0; i < goo.look.bubbles; ++i) {
        const uint32_t number = goo.id.index * kMaxBubbles + i;
        const Bubble bubble = bubble_at(number, float(clock));
        if (floor(bubble.rises) == floor(bubble_at(number, float(clock - OOZE_STEP_SECONDS)).rises)) continue;
        const uint32_t luck = scramble(bubble.seed + uint32_t(bubble.rises));
        const GooMotion motion = cast_.goos.solver().settled_motion(index);
        const vec3 up = direction_or(-goo.controls.gravity_or(cast_.goos.gravity()), {0, 1, 0});
        const dvec3 aside = flattened(unpack_direction(luck) * vec3(0.25 * motion.bounds.size()), up);
        const double height = length(motion.bounds.size());
        const auto top =
            cast_.goos.solver().glimpse(index).sketch.cast(motion.center + aside + dvec3(up) * height, -up, 2 * height);
        add(event_at(OOZE_EVENT_BUBBLE_POPPED, name_of(goo.id),
                     (top ? top->point : motion.center) + cast_.goos.drift_of(index), top ? top->normal : up,
                     bubble.radius * goo.body.radius));
    }
}

void EventDetector::watch_softs() {
    const soft::Solver& solver = cast_.softs.solver();
    for (int soft = 0; soft < solver.count(); ++soft) {
        const soft::Member& member = solver.member(soft);
        const OozeBody name = name_of(cast_.softs.skin(soft).id);
        if (member.body.is_asleep) {
            track_of(name).keep_touches();
            continue;
        }
        for (const Load& load : member.loads) touch(name, load.on, load.point, direction_or(load.normal, {0, 1, 0}));
        for (const soft::ContactPair& bond : member.bonds) {
            const soft::Contact* contact = bond.touch();
            if (contact == nullptr) continue;
            const bool is_own = member.body.has(contact->points[0]);
            const dvec3 origin = (is_own ? member.body : solver[bond.other]).origin();
            vec3 place(0);
            for (int k = 0; k < 2; ++k) place += contact->points[k]->position * max(contact->weights[k], 0.0f);
            touch(name, name_of(cast_.softs.skin(bond.other).id), origin + dvec3(place),
                  is_own ? contact->normal : -contact->normal);
        }
    }
}

void EventDetector::watch_crawlers() {
    for (CrawlerBody& hunter : cast_.crawlers.all()) {
        for (const auto& [kind, point] : hunter.crawler.deeds())
            add(event_at(kind, name_of(hunter.id), point, hunter.crawler.footing().up,
                         hunter.crawler.build().walker.radius));
        hunter.crawler.deeds().clear();
    }
}

void EventDetector::watch_sprites() {
    constexpr double kDensity = 1000;
    for (size_t i = 0; i < cast_.sprites.all().size(); ++i) {
        const sprite::Actor& actor = cast_.sprites.all()[i];
        if (actor.landing_speed() == 0) continue;
        const double radius = sqrt(actor.size().x * actor.size().y) / 2;
        const dvec3 foot = actor.mover.foot(), near(0, 0.1 * radius, 0);
        const auto ground = cast_.probes[actor.def.mask].cast(foot + near, foot - near);
        OozeEvent& event = events_.emplace_back(
            event_at(OOZE_EVENT_LANDED, name_of(cast_.sprites.id_of(i)), foot, ground ? ground->normal : vec3(0, 1, 0),
                     radius, ground ? cast_.probes.level().all()[ground->collider].name : OozeBody{}));
        event.speed = float(actor.landing_speed());
        event.impulse = float(event.speed * kDensity * 4 * kPi / 3 * radius * radius * radius);
    }
}

void EventDetector::note_velocities() {
    const auto note = [&](const OozeBody& body, dvec3 velocity) {
        auto& velocities = track_of(body).velocities;
        velocities = {velocity, velocities[0], velocities[1], velocities[2]};
    };
    for (int goo = 0; goo < cast_.goos.count(); ++goo)
        note(name_of(cast_.goos[goo].id), cast_.goos.solver().settled_motion(goo).velocity);
    for (int soft = 0; soft < cast_.softs.solver().count(); ++soft)
        note(name_of(cast_.softs.skin(soft).id), cast_.softs.solver()[soft].velocity());
    for (int prop = 0; prop < cast_.colliders.count(); ++prop) {
        if (cast_.colliders[prop].mass > 0)
            note(name_of(cast_.colliders[prop].id), cast_.probes.level().collider(prop).velocity);
    }
}

void EventDetector::watch(uint64_t step) {
    step_ = step;
    watch_crawlers();
    watch_goos();
    watch_goo_pairs();
    watch_softs();
    watch_sprites();
}

} // namespace ooze
