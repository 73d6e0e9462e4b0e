#include "bench/spray.h"

namespace bench {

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
