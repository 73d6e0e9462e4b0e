#include "bench/snapshots.h"

#include <chrono>

namespace bench {

Json bench_snapshots() {
    constexpr int kRounds = 20;
    constexpr float kGroundSize = 4;
    const stage::Scene scene = ball_scene(kParticles, kGroundSize);
    const stage::Simulation simulation(scene, {});
    OozeWorld* world = simulation.world();
    const auto mean_ms = [](OozeResult result, std::chrono::steady_clock::time_point& start) {
        stage::check(result);
        const auto now = std::chrono::steady_clock::now();
        return std::chrono::duration<double, std::milli>(now - std::exchange(start, now)).count() / kRounds;
    };
    double step_ms = 0, save_ms = 0, load_ms = 0;
    OozeBytes snapshot{};
    for (int round = 0; round < kRounds; ++round) {
        // The first step after a load has its grid to allocate, and is left out.
        stage::check(ooze_world_step(world, OOZE_STEP_SECONDS));
        auto start = std::chrono::steady_clock::now();
        step_ms += mean_ms(ooze_world_step(world, OOZE_STEP_SECONDS), start);
        save_ms += mean_ms(ooze_world_save(world, nullptr, &snapshot), start);
        load_ms += mean_ms(ooze_world_load(world, &snapshot), start);
    }
    return {{"particles", kParticles},
            {"threads", ooze_default_threads()},
            {"megabytes", 1e-6 * double(snapshot.size)},
            {"step_ms", step_ms},
            {"save_ms", save_ms},
            {"load_ms", load_ms},
            {"save_and_load_in_steps", (save_ms + load_ms) / step_ms}};
}

} // namespace bench
