#include "bench/characters.h"

#include <cmath>

namespace bench {
namespace {

constexpr float kArenaSize = 12;

Json describe(const stage::Scene& scene, const stage::Machine& machine, const Contender& timed, int frames) {
    Contender by_pass(scene, machine, true);
    by_pass.take_frames(frames);
    return {{"ms_per_frame", timed.timing().ms}, {"substeps", timed.substeps()}, {"passes_ms", by_pass.passes()}};
}

stage::Scene characters(int side, int particles) { return character_scene(side, particles, kArenaSize); }

} // namespace

Json bench_character(const stage::Machine& machine, int frames) {
    const stage::Scene molded = characters(1, kParticles);
    stage::Scene unmolded = molded;
    unmolded.goos[0].def.hold = 0;
    unmolded.goos[0].def.eyes = 0;
    Contender plain(unmolded, machine, false), character(molded, machine, false);
    race({&plain, &character}, frames);
    race({&plain, &character}, frames);
    Json result = {{"plain", describe(unmolded, machine, plain, frames)},
                   {"character", describe(molded, machine, character, frames)},
                   {"times_plain", character.timing().ms / plain.timing().ms}};

    drive(plain, 0, {-0.8f, 0, 0});
    drive(character, 0, {-0.8f, 0, 0});
    race({&plain, &character}, frames);
    stage::check(ooze_goo_morph(character.simulation().world(), character.simulation().goo_id(0), OOZE_SHAPE_CUBE,
                                float(frames * OOZE_STEP_SECONDS)));
    race({&plain, &character}, frames);
    result["driven"] = {{"plain_ms", plain.timing().ms},
                        {"morphing_character_ms", character.timing().ms},
                        {"times_plain", character.timing().ms / plain.timing().ms}};
    return result;
}

Json bench_crowd(const stage::Machine& machine, int frames) {
    const stage::Scene single = characters(1, 256'000), many = characters(8, 4'000);
    Contender giant(single, machine, false), crowd(many, machine, false);
    race({&giant, &crowd}, frames);
    race({&giant, &crowd}, frames);
    return {{"one_body", describe(single, machine, giant, frames)},
            {"64_bodies", describe(many, machine, crowd, frames)},
            {"times_one_body", crowd.timing().ms / giant.timing().ms}};
}

Json bench_sleep(const stage::Machine& machine, int frames) {
    constexpr int kSide = 4, kMostFramesToSleep = 600;
    const stage::Scene one = characters(1, 16'000), all = characters(kSide, 16'000);
    stage::Scene drowsy = all;
    drowsy.world.sleep = 1;
    Contender alone(one, machine, false), waking(all, machine, false), sleeping(drowsy, machine, false),
        mixed(drowsy, machine, false);
    for (Contender* sleeper : {&sleeping, &mixed}) {
        for (int frame = 0; frame == 0 || sleeper->simulation().stats().substeps > 0; ++frame) {
            if (frame == kMostFramesToSleep) throw std::runtime_error("the bodies did not fall asleep");
            sleeper->take_frames(1);
        }
    }
    drive(alone, 0, {-0.05f, 0, 0});
    drive(mixed, 0, {-0.05f, 0, 0});
    // In pairs, since whichever follows the largest world finds the caches cold.
    race({&waking, &sleeping}, frames);
    race({&alone, &mixed}, frames);
    race({&alone, &mixed}, 2 * frames);
    const auto compare = [&](const auto& ms_of) {
        return Json{{"all_awake_ms", ms_of(waking)},
                    {"all_asleep_ms", ms_of(sleeping)},
                    {"share_of_awake", ms_of(sleeping) / ms_of(waking)},
                    {"one_alone_ms", ms_of(alone)},
                    {"one_among_sleepers_ms", ms_of(mixed)},
                    {"share_of_awake_beside_one", (ms_of(mixed) - ms_of(alone)) / (ms_of(waking) - ms_of(alone))}};
    };
    return {{"bodies", kSide * kSide},
            {"solver", compare([](const Contender& contender) { return contender.timing().ms; })},
            {"wall_clock", compare([](const Contender& contender) { return contender.wall_ms(); })}};
}

} // namespace bench
