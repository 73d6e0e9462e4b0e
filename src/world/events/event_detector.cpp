#include "world/events/event_detector.h"

#include <algorithm>

#include "goo/bubble.h"
#include "world/events/event.h"

namespace ooze {
namespace {

constexpr uint64_t kTouchMemorySteps = 5; // steps that a touch is remembered, so jitter raises no new event
constexpr uint64_t kMinAirborneSteps = 4; // steps in the air before a touch counts as a landing

bool is_slime(const OozeBody& body) { return body.kind != OOZE_BODY_COLLIDER; }

} // namespace

uint64_t* EventDetector::BodyHistory::last_touch_of(const OozeBody& other, uint64_t step) {
    std::erase_if(touched, [&](const auto& old) { return old.second + kTouchMemorySteps < step; });
    const auto found = std::ranges::find_if(touched, [&](const auto& old) { return is_same(old.first, other); });
    return found != touched.end() ? &found->second : nullptr;
}

void EventDetector::BodyHistory::keep_touch(const OozeBody& other, uint64_t step) {
    uint64_t* last = last_touch_of(other, step);
    if (last == nullptr) return;
    if (*last == last_stood) ++last_stood;
    ++*last;
}

void EventDetector::BodyHistory::keep_touches() {
    for (auto& [other, last] : touched) ++last;
    ++last_stood;
}

EventDetector::BodyHistory& EventDetector::history_of(const OozeBody& body) {
    Vector<BodyHistory>& histories = body.kind == OOZE_BODY_GOO       ? goo_histories_
                                     : body.kind == OOZE_BODY_SOFT    ? soft_histories_
                                     : body.kind == OOZE_BODY_CRAWLER ? crawler_histories_
                                                                      : collider_histories_;
    const auto id = std::bit_cast<OozeGooId>(body.as);
    if (id.index >= histories.size()) histories.resize(id.index + 1);
    if (histories[id.index].generation != id.generation) histories[id.index] = {id.generation, {}, step_};
    return histories[id.index];
}

EventDetector::TouchingBody EventDetector::touching_body_of(const OozeBody& body, dvec3 point, int steps_ago) {
    if (body.kind == OOZE_BODY_GOO) {
        const Goo& goo = sources_.goos[sources_.goos.index_of(body.as.goo)];
        return {body, history_of(body).velocities[0], goo.mass(), goo.body.radius};
    }
    if (body.kind == OOZE_BODY_SOFT) {
        const soft::SoftBody& soft = sources_.softs.solver()[sources_.softs.index_of(body.as.soft)];
        return {body, history_of(body).velocities[steps_ago], soft.settings().mass,
                ball_radius(soft.rest_shape().volume) * soft.settings().size};
    }
    if (body.kind == OOZE_BODY_CRAWLER) {
        const crawl::Crawler& crawler = sources_.crawlers[body.as.crawler].crawler;
        return {body, dvec3(crawler.last_change()) / kStep, crawler.mass(), crawler.dimensions().agent.radius};
    }
    if (!sources_.colliders.has(body.as.collider)) return {body, dvec3(0), 0, 0};
    const int index = sources_.colliders.index_of(body.as.collider);
    const Collider& collider = sources_.probes.level().collider(index);
    const double mass = sources_.colliders[index].mass;
    return {body,
            (mass > 0 ? history_of(body).velocities[steps_ago] : collider.velocity) +
                cross(collider.spin, point - collider.position),
            mass, 0};
}

void EventDetector::touch(OozeBody body, OozeBody other, dvec3 point, vec3 normal, int steps_ago) {
    const vec3 up = normalize_or(-sources_.goos.gravity(), {0, 1, 0});
    // When two slimes touch, the upper one reports the event.
    if (is_slime(other) && dot(normal, up) < 0) {
        std::swap(body, other);
        normal = -normal;
    }
    const auto is_new_to = [&](const OozeBody& one, const OozeBody& other_side) {
        BodyHistory& history = history_of(one);
        uint64_t* last = history.last_touch_of(other_side, step_);
        (last != nullptr ? *last : history.touched.emplace_back(other_side, 0).second) = step_;
        return last == nullptr;
    };
    if (is_slime(other)) is_new_to(other, body);
    const bool is_new = is_new_to(body, other);
    const bool lands = body.kind != OOZE_BODY_CRAWLER && dot(normal, up) > 0.5f &&
                       std::exchange(history_of(body).last_stood, step_) + kMinAirborneSteps < step_;
    if (!is_new && !lands) return;

    const TouchingBody own = touching_body_of(body, point, steps_ago),
                       other_side = touching_body_of(other, point, steps_ago);
    OozeEvent& event = events_.emplace_back(
        event_at(lands ? OOZE_EVENT_LANDED : OOZE_EVENT_TOUCHED, body, point, normal, own.radius, other));
    event.speed = float(max(dot(other_side.velocity - own.velocity, dvec3(normal)), 0.0));
    event.impulse = float(event.speed *
                          (other_side.mass > 0 ? own.mass * other_side.mass / (own.mass + other_side.mass) : own.mass));
}

void EventDetector::detect_goo_events() {
    // A GPU reports a touch late, and the other body has been pushed since one step before the touch.
    const int latency = sources_.goos.solver().latency(), steps_ago = latency > 0 ? latency + 1 : 0;
    for (int goo = 0; goo < sources_.goos.count(); ++goo) {
        for (const ContactLoad& load : sources_.goos.solver().readback(goo).loads) {
            // A wall constrains the grid nodes near it before the goo arrives, which gives a load with no impulse.
            if (load.impulse == dvec3(0) || (load.on.kind == OOZE_BODY_SOFT && !sources_.softs.has(load.on.as.soft)) ||
                (load.on.kind == OOZE_BODY_CRAWLER && !sources_.crawlers.has(load.on.as.crawler)))
                continue;
            touch(name_of(sources_.goos[goo].id), load.on, load.point, normalize_or(load.normal, {0, 1, 0}), steps_ago);
        }
        detect_bubble_pops(goo);
    }
}

// Testing two bodies of goo for contact is slow, so each step tests only some pairs. The other pairs keep their last
// state.
void EventDetector::detect_goo_pair_touches() {
    constexpr size_t kMaxPairTests = 16;
    constexpr uint64_t kStepsBetweenTests = 4; // for a pair that is touching
    const GooBodies& goos = sources_.goos;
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
    for (size_t i = 0, tests = 0, first = next_pair_; i < pairs.size(); ++i) {
        const ivec2 pair = pairs[(first + i) % pairs.size()];
        const OozeBody a = name_of(goos[pair.x].id), b = name_of(goos[pair.y].id);
        const bool touched = history_of(a).last_touch_of(b, step_) != nullptr;
        if (tests == kMaxPairTests || solver.is_asleep(pair.x) || (touched && step_ % kStepsBetweenTests != 0)) {
            if (touched) {
                history_of(a).keep_touch(b, step_);
                history_of(b).keep_touch(a, step_);
            }
            continue;
        }
        ++tests;
        next_pair_ = (first + i + 1) % pairs.size();
        if (const auto other_side = solver.readback(pair.x).density_grid.meet(solver.readback(pair.y).density_grid))
            touch(a, b, other_side->point, other_side->normal);
    }
}

// Only the GPU knows which particle carries a bubble, so the event is placed at a random point on top of the goo.
void EventDetector::detect_bubble_pops(int index) {
    const Goo& goo = sources_.goos[index];
    const double clock = double(step_ % kBubbleClockSteps) * OOZE_STEP_SECONDS;
    for (int i = 0; i < goo.look.bubbles; ++i) {
        const uint32_t number = goo.id.index * kMaxBubbles + i;
        const Bubble bubble = bubble_at(number, float(clock));
        if (floor(bubble.rises) == floor(bubble_at(number, float(clock - OOZE_STEP_SECONDS)).rises)) continue;
        const uint32_t random_bits = rise_hash(bubble);
        const GooMotion motion = sources_.goos.solver().settled_motion(index);
        const vec3 up = normalize_or(-goo.controls.gravity_or(sources_.goos.gravity()), {0, 1, 0});
        const dvec3 aside = project_on_plane(unpack_direction(random_bits) * vec3(0.25 * motion.bounds.size()), up);
        const double height = length(motion.bounds.size());
        const auto top = sources_.goos.solver().readback(index).density_grid.cast(
            motion.center + aside + dvec3(up) * height, -up, 2 * height);
        add(event_at(OOZE_EVENT_BUBBLE_POPPED, name_of(goo.id),
                     (top ? top->point : motion.center) + sources_.goos.drift_of(index), top ? top->normal : up,
                     bubble.radius * goo.body.radius));
    }
}

void EventDetector::detect_soft_touches() {
    const soft::SoftSolver& solver = sources_.softs.solver();
    for (int soft = 0; soft < solver.count(); ++soft) {
        const soft::SolverBody& member = solver.member(soft);
        const OozeBody name = name_of(sources_.softs.skin(soft).id);
        if (member.body.is_asleep) {
            history_of(name).keep_touches();
            continue;
        }
        for (const ContactLoad& load : member.loads)
            touch(name, load.on, load.point, normalize_or(load.normal, {0, 1, 0}));
        for (const soft::ContactPair& pair : member.contact_pairs) {
            const soft::FeatureContact* contact = pair.touch();
            if (contact == nullptr) continue;
            const bool is_own = member.body.has(contact->points[0]);
            const dvec3 origin = (is_own ? member.body : solver[pair.other]).origin();
            vec3 position(0);
            for (int k = 0; k < 2; ++k) position += contact->points[k]->position * max(contact->weights[k], 0.0f);
            touch(name, name_of(sources_.softs.skin(pair.other).id), origin + dvec3(position),
                  is_own ? contact->normal : -contact->normal);
        }
    }
}

void EventDetector::collect_crawler_events() {
    for (CrawlerBody& crawler_body : sources_.crawlers.all()) {
        for (const auto& [kind, point] : crawler_body.crawler.pending_events())
            add(event_at(kind, name_of(crawler_body.id), point, crawler_body.crawler.footing().up,
                         crawler_body.crawler.dimensions().agent.radius));
        crawler_body.crawler.pending_events().clear();
    }
}

// Crawlers keep their reserved ground apart, so they count as touching a little before they meet. A touch is remembered
// for longer than a crawler waits for its turn.
void EventDetector::detect_crawler_touches() {
    constexpr double kTouching = 1.1;
    const Vector<CrawlerBody>& all = sources_.crawlers.all();
    for (size_t a = step_ % kTouchMemorySteps; a < all.size(); a += kTouchMemorySteps) {
        if (all[a].steers_goo()) continue;
        const crawl::GroundPoint& own = all[a].crawler.footing();
        const double radius = all[a].crawler.dimensions().agent.radius;
        sources_.crawlers.tree().for_each_overlap(Box<double>{own.point, own.point}.grown(1.2 * radius), [&](int b) {
            const crawl::Crawler& other = all[b].crawler;
            const dvec3 apart = own.point - other.footing().point;
            if (size_t(b) >= a || length(apart) > kTouching * (radius + other.dimensions().agent.radius) ||
                !Layers{all[a].def.layers, all[a].def.mask}.meets({all[b].def.layers, all[b].def.mask}))
                return;
            const vec3 normal = normalize_or(apart / radius, all[a].crawler.front());
            touch(name_of(all[a].id), name_of(all[b].id), own.point - dvec3(normal) * radius, normal);
        });
    }
}

void EventDetector::detect_sprite_landings() {
    constexpr double kDensity = 1000;
    for (size_t i = 0; i < sources_.sprites.all().size(); ++i) {
        const sprite::SpriteBody& actor = sources_.sprites.all()[i];
        if (actor.landing_speed() == 0) continue;
        const double radius = sqrt(actor.size().x * actor.size().y) / 2;
        const dvec3 foot = actor.mover.foot(), near(0, 0.1 * radius, 0);
        const auto ground = sources_.probes[actor.def.mask].cast(foot + near, foot - near);
        OozeEvent& event = events_.emplace_back(event_at(
            OOZE_EVENT_LANDED, name_of(sources_.sprites.id_of(i)), foot, ground ? ground->normal : vec3(0, 1, 0),
            radius, ground ? sources_.probes.level().all()[ground->collider].name : OozeBody{}));
        event.speed = float(actor.landing_speed());
        event.impulse = float(event.speed * kDensity * 4 * kPi / 3 * radius * radius * radius);
    }
}

void EventDetector::record_velocities() {
    const auto note = [&](const OozeBody& body, dvec3 velocity) {
        auto& velocities = history_of(body).velocities;
        velocities = {velocity, velocities[0], velocities[1], velocities[2]};
    };
    for (int goo = 0; goo < sources_.goos.count(); ++goo)
        note(name_of(sources_.goos[goo].id), sources_.goos.solver().settled_motion(goo).velocity);
    for (int soft = 0; soft < sources_.softs.solver().count(); ++soft)
        note(name_of(sources_.softs.skin(soft).id), sources_.softs.solver()[soft].velocity());
    sources_.colliders.for_each_active([&](int collider) {
        if (sources_.colliders[collider].mass > 0)
            note(name_of(sources_.colliders[collider].id), sources_.probes.level().collider(collider).velocity);
    });
}

void EventDetector::detect(uint64_t step) {
    step_ = step;
    collect_crawler_events();
    detect_goo_events();
    detect_goo_pair_touches();
    detect_soft_touches();
    detect_crawler_touches();
    detect_sprite_landings();
}

} // namespace ooze
