#include "bench/characters.h"

#include <cmath>

namespace bench {
namespace {

constexpr float kArenaSize = 12;

Json describe(const stage::Scene& scene, const stage::BackendOptions& backend_options, const TimedWorld& timed,
              int frames) {
    TimedWorld by_pass(scene, backend_options, true);
    by_pass.run_frames(frames);
    return {{"ms_per_frame", timed.timing().ms}, {"substeps", timed.substeps()}, {"passes_ms", by_pass.passes()}};
}

stage::Scene characters(int side, int particles) { return character_scene(side, particles, kArenaSize); }

} // namespace

Json bench_character(const stage::BackendOptions& backend_options, int frames) {
    const stage::Scene molded = characters(1, kParticles);
    stage::Scene unmolded = molded;
    unmolded.goos[0].def.hold = 0;
    unmolded.goos[0].def.eyes = 0;
    TimedWorld plain(unmolded, backend_options, false), character(molded, backend_options, false);
    run_interleaved({&plain, &character}, frames);
    run_interleaved({&plain, &character}, frames);
    Json result = {{"plain", describe(unmolded, backend_options, plain, frames)},
                   {"character", describe(molded, backend_options, character, frames)},
                   {"times_plain", character.timing().ms / plain.timing().ms}};

    drive(plain, 0, {-0.8f, 0, 0});
    drive(character, 0, {-0.8f, 0, 0});
    run_interleaved({&plain, &character}, frames);
    stage::check(ooze_goo_morph(character.simulation().world(), character.simulation().goo_id(0), OOZE_SHAPE_CUBE,
                                float(frames * OOZE_STEP_SECONDS)));
    run_interleaved({&plain, &character}, frames);
    result["driven"] = {{"plain_ms", plain.timing().ms},
                        {"morphing_character_ms", character.timing().ms},
                        {"times_plain", character.timing().ms / plain.timing().ms}};
    return result;
}

Json bench_crowd(const stage::BackendOptions& backend_options, int frames) {
    const stage::Scene single = characters(1, 256'000), many = characters(8, 4'000);
    TimedWorld giant(single, backend_options, false), crowd(many, backend_options, false);
    run_interleaved({&giant, &crowd}, frames);
    run_interleaved({&giant, &crowd}, frames);
    return {{"one_body", describe(single, backend_options, giant, frames)},
            {"64_bodies", describe(many, backend_options, crowd, frames)},
            {"times_one_body", crowd.timing().ms / giant.timing().ms}};
}

Json bench_sleep(const stage::BackendOptions& backend_options, int frames) {
    constexpr int kSide = 4, kMaxFramesToSleep = 600;
    const stage::Scene one = characters(1, 16'000), all = characters(kSide, 16'000);
    stage::Scene with_sleep = all;
    with_sleep.world.sleep = 1;
    TimedWorld alone(one, backend_options, false), waking(all, backend_options, false),
        sleeping(with_sleep, backend_options, false), mixed(with_sleep, backend_options, false);
    for (TimedWorld* sleeper : {&sleeping, &mixed}) {
        for (int frame = 0; frame == 0 || sleeper->simulation().stats().substeps > 0; ++frame) {
            if (frame == kMaxFramesToSleep) throw std::runtime_error("the bodies did not fall asleep");
            sleeper->run_frames(1);
        }
    }
    drive(alone, 0, {-0.05f, 0, 0});
    drive(mixed, 0, {-0.05f, 0, 0});
    // Timed in pairs, since the world that follows the largest finds the caches cold.
    run_interleaved({&waking, &sleeping}, frames);
    run_interleaved({&alone, &mixed}, frames);
    run_interleaved({&alone, &mixed}, 2 * frames);
    const auto compare = [&](const auto& ms_of) {
        return Json{{"all_awake_ms", ms_of(waking)},
                    {"all_asleep_ms", ms_of(sleeping)},
                    {"share_of_awake", ms_of(sleeping) / ms_of(waking)},
                    {"one_alone_ms", ms_of(alone)},
                    {"one_among_sleepers_ms", ms_of(mixed)},
                    {"share_of_awake_beside_one", (ms_of(mixed) - ms_of(alone)) / (ms_of(waking) - ms_of(alone))}};
    };
    return {{"bodies", kSide * kSide},
            {"solver", compare([](const TimedWorld& timed_world) { return timed_world.timing().ms; })},
            {"wall_clock", compare([](const TimedWorld& timed_world) { return timed_world.wall_ms(); })}};
}

} // namespace bench
