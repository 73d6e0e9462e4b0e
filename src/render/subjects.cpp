#include "render/subjects.h"

#include "world/world.h"

namespace ooze {
namespace {

/// A blur moves a ball's surface in by its variance over the radius.
float swell_of(const GooBody& body) {
    constexpr double kVariance = 1.58, kSlope = 0.3; // of all the filters together, in cells
    return float(0.5 / (0.5 - min(kSlope * kVariance * body.cell_size / body.radius, 0.05)));
}

} // namespace

MeshSubject subject_of(World& world, const Hunter& hunter) {
    constexpr double kPeriod = 10; // ripples, after which all of their waves repeat
    const Model& model = world.models().get(hunter.model());
    const double ripples =
        double(world.steps()) * OOZE_STEP_SECONDS * hunter.def.wiggle_speed + 0.618 * kPeriod * hunter.id.index;
    return {hunter.crawler.footing().point,
            hunter.crawler.pose(model),
            &model,
            hunter.look,
            hunter.crawler.last_change(),
            hunter.def.wiggle,
            float(2 * kPi * std::fmod(ripples, kPeriod))};
}

Subjects subjects_of(World& world) {
    Goos& goos = world.goos();
    Subjects subjects = {.revision = goos.revision(),
                         .steps = world.steps(),
                         .fill = [&world] { return world.goos().solver().fill(world.level()); },
                         .mold_values = goos.molds().values(),
                         .trails = world.trails().all(),
                         .models = &world.models(),
                         .probe = &world.probe()};
    for (const Hunter& hunter : world.crawlers().all()) {
        if (!hunter.steers_goo() && hunter.def.visible != 0) subjects.meshes.push_back(subject_of(world, hunter));
    }
    subjects.bodies.reserve(goos.count());
    for (int body = 0; body < goos.count(); ++body) {
        const Goo& goo = goos[body];
        const Orders orders = goos.orders(body);
        subjects.bodies.push_back({.bounds = goos.solver().sure_bounds(body),
                                   .cell_size = goo.body.cell_size,
                                   .radius = goo.body.radius,
                                   .look = goo.look,
                                   .particles = goo.particles,
                                   .up = direction_or(-vec3(orders.gravity), vec3(0, 1, 0)),
                                   .mold = orders.direction.mold,
                                   .has_eyes = goo.controls.has_eyes(),
                                   .blink = goo.controls.blink(),
                                   .is_asleep = goos.solver().is_asleep(body),
                                   .seed = goo.id.index * kMaxBubbles,
                                   .swell = swell_of(goo.body)});
    }
    return subjects;
}

} // namespace ooze
