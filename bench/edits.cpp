#include "bench/edits.h"

#include "core/profile.h"

namespace bench {
namespace {

using Edit = std::function<OozeResult(OozeWorld*, OozeGooId)>;

/// The host's times, with the GPU left to run ahead as it does in a game. Each is the median over new worlds.
Json time_edit(const stage::BackendOptions& backend_options, const Edit& edit) {
    constexpr int kRounds = 5, kStepsAfter = 8;
    const stage::Scene scene = default_slime_scene();
    std::vector<double> calls, steps;
    for (int round = 0; round < kRounds; ++round) {
        TimedWorld timed_world(scene, {backend_options.backend, 1, backend_options.gpu}, false);
        timed_world.run_frames(10);
        OozeWorld* world = timed_world.simulation().world();
        ooze::Stopwatch stopwatch;
        stage::check(edit(world, timed_world.simulation().goo_id(0)));
        calls.push_back(stopwatch.lap());
        double& slowest = steps.emplace_back(0);
        for (int step = 0; step < kStepsAfter; ++step) {
            stage::check(ooze_world_step(world, OOZE_STEP_SECONDS));
            slowest = std::max(slowest, stopwatch.lap());
        }
    }
    return {{"call_ms", median(calls)}, {"slowest_step_ms", median(steps)}};
}

} // namespace

Json bench_edits(const stage::BackendOptions& backend_options, int /*frames*/) {
    const stage::dvec3 place(2, 0.2, 0);
    const stage::vec3 normal(1, 0, 0);
    OozeGooDef other = default_slime_scene().goos[0].def;
    other.position[0] = place.x;
    OozeGooId made;
    const std::pair<const char*, Edit> edits[] = {
        {"none", [](OozeWorld*, OozeGooId) { return OOZE_OK; }},
        {"create", [&](OozeWorld* world, OozeGooId) { return ooze_goo_create(world, &other, &made); }},
        {"grow_by_half", [](OozeWorld* world, OozeGooId id) { return ooze_goo_grow(world, id, 0.025f); }},
        {"shrink_by_half", [](OozeWorld* world, OozeGooId id) { return ooze_goo_grow(world, id, -0.025f); }},
        {"first_morph", [](OozeWorld* world, OozeGooId id) { return ooze_goo_morph(world, id, OOZE_SHAPE_STAR, 1); }},
        {"split", [&](OozeWorld* world, OozeGooId id) { return ooze_goo_split(world, id, &normal.x, nullptr, &made); }},
        {"teleport", [&](OozeWorld* world, OozeGooId id) { return ooze_goo_teleport(world, id, &place.x, nullptr); }}};
    Json result;
    for (const auto& [name, edit] : edits) result[name] = time_edit(backend_options, edit);
    return result;
}

Json bench_spray(const stage::BackendOptions& backend_options, int /*frames*/) {
    const stage::BackendOptions one = {backend_options.backend, 1, backend_options.gpu};
    stage::Scene water = default_slime_scene();
    water.goos[0].def.material = OOZE_MATERIAL_WATER;
    water.goos[0].def.position[1] = 2;
    TimedWorld spilt(water, one, false);
    spilt.run_frames(30);
    const double in_the_air = spilt.timing().ms;
    spilt.clear_times();
    spilt.run_frames(30);
    const double splash = spilt.timing().ms;
    while (spilt.simulation().goo(0).asleep == 0 && spilt.simulation().steps() < 1800) spilt.run_frames(1);

    stage::Scene range = default_slime_scene();
    range.world.sleep = 0;
    TimedWorld shot_at(range, one, false);
    shot_at.run_frames(30);
    const double at_rest = shot_at.timing().ms;
    OozeColliderDef bullet;
    ooze_collider_def_init(&bullet, sizeof bullet);
    bullet.position[0] = -12;
    bullet.position[1] = 1.1;
    bullet.velocity[0] = 300;
    OozeColliderId id;
    stage::check(ooze_collider_create(shot_at.simulation().world(), &bullet, &id));
    shot_at.clear_times();
    shot_at.run_frames(6);
    return {{"water",
             {{"in_the_air_ms", in_the_air},
              {"splash_ms", splash},
              {"spreading_ms", spilt.timing().ms},
              {"slowest_ms", spilt.slowest_ms()},
              {"seconds_to_sleep", spilt.simulation().steps() * OOZE_STEP_SECONDS}}},
            {"bullet", {{"at_rest_ms", at_rest}, {"slowest_ms", shot_at.slowest_ms()}}}};
}

} // namespace bench
