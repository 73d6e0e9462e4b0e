#include "bench/frames.h"

#include "core/profile.h"

namespace bench {
namespace {

constexpr float kWalk = 0.8f; // m/s

/// A slime in front of twelve steps, 6 cm high and 20 cm deep, that rise toward -X.
stage::Scene stair_scene(float level_size) {
    stage::Scene scene = character_scene(1, kParticles, level_size);
    scene.goos[0].def.bubbles = 40;
    stage::Mesh& level = scene.colliders[0].mesh;
    for (int step = 1; step <= 12; ++step) {
        const stage::Mesh box = stage::box_mesh({0.2f, 0.06f * float(step), 1.5f});
        for (const uint32_t index : box.indices) level.indices.push_back(index + uint32_t(level.positions.size()));
        for (const stage::vec3& corner : box.positions)
            level.positions.push_back(corner + stage::vec3(-0.2 - 0.2 * step, 0.03 * step, 0));
    }
    return scene;
}

/// Runs `warm_up` untimed frames first. Timing each pass slows a GPU, so a second world times the passes.
Json measure(const stage::Scene& scene, const stage::BackendOptions& backend_options, int warm_up, int frames,
             const std::function<void(const TimedWorld&)>& command) {
    TimedWorld whole(scene, backend_options, false), by_pass(scene, backend_options, true);
    if (backend_options.backend == OOZE_BACKEND_GPU && stage::has_hardware_gpu())
        TimedWorld(ball_scene(kParticles, 4), backend_options, false).run_frames(500); // lets the clocks rise
    for (TimedWorld* timed_world : {&by_pass, &whole}) {
        command(*timed_world);
        timed_world->run_frames(warm_up);
        timed_world->clear_times();
        timed_world->run_frames(frames);
    }
    return {{"ms_per_frame", whole.timing().ms},
            {"slowest_times_median", whole.slowest_ms() / whole.timing().ms},
            {"substeps", whole.substeps()},
            {"stalled_steps", whole.simulation().stats().stalled_steps},
            {"center_height_m", whole.timing().height},
            {"passes_ms", by_pass.passes()},
            {"passes_of_slowest_ms", by_pass.passes_of_slowest()}};
}

/// The host's time to issue a step. The GPU finishes before each step is issued, so no waiting is counted.
double issuing_ms(const stage::Scene& scene, const stage::BackendOptions& backend_options, int frames) {
    const TimedWorld timed_world(scene, backend_options, false);
    OozeWorld* world = timed_world.simulation().world();
    drive(timed_world, 0, {-kWalk, 0, 0});
    std::vector<double> times(frames);
    for (double& time : times) {
        ooze::Stopwatch stopwatch;
        stage::check(ooze_world_step(world, OOZE_STEP_SECONDS));
        time = stopwatch.lap();
        stage::check(ooze_world_sync(world));
    }
    return median(times);
}

} // namespace

Json bench_frame(const stage::BackendOptions& backend_options, int frames) {
    const stage::Scene scene = stair_scene(4);
    stage::BackendOptions one = backend_options;
    one.threads = 1;
    Json result = measure(scene, one, 30, frames, [](const TimedWorld& each) { drive(each, 0, {-kWalk, 0, 0}); });
    if (backend_options.backend == OOZE_BACKEND_CPU) return result;
    result["host_ms"] = issuing_ms(scene, backend_options, frames);
    const stage::Scene ball = ball_scene(kParticles, 4);
    result["three_pass_baseline_ms"] =
        time_three_pass_baseline(stage::Simulation(ball, {}).particles(0), 30, *backend_options.gpu).ms;
    return result;
}

Json compare_steps(const OozeGpuRunner& first, const OozeGpuRunner& second) {
    const stage::Scene scene = stair_scene(4);
    TimedWorld one(scene, {OOZE_BACKEND_GPU, 1, &first}, false), other(scene, {OOZE_BACKEND_GPU, 1, &second}, false);
    const int frames = stage::has_hardware_gpu() ? 60 : 2;
    run_interleaved({&one, &other}, frames / 2);
    for (const TimedWorld* each : {&one, &other}) drive(*each, 0, {-kWalk, 0, 0});
    run_interleaved({&one, &other}, frames);
    return {{"ms", {one.timing().ms, other.timing().ms}},
            {"wall_ms", {one.wall_ms(), other.wall_ms()}},
            {"ratio", other.timing().ms / one.timing().ms}};
}

Json bench_slime(const stage::BackendOptions& backend_options, int /*frames*/) {
    stage::Scene scene = default_slime_scene();
    scene.colliders = stair_scene(4).colliders;
    const auto climb = [&](int threads) {
        return measure(scene, {backend_options.backend, threads, backend_options.gpu}, 30, 120,
                       [](const TimedWorld& each) {
                           drive(each, 0, {-kWalk, 0, 0});
                       });
    };
    Json result = climb(1);
    if (backend_options.backend == OOZE_BACKEND_GPU) return result;
    const int threads = std::min(ooze_default_threads(), 4);
    Json several = climb(threads);
    several["threads"] = threads;
    several["times_one_thread"] = result["ms_per_frame"].get<double>() / several["ms_per_frame"].get<double>();
    result["on_several_threads"] = several;
    return result;
}

Json bench_splash(const stage::BackendOptions& backend_options, int frames) {
    stage::Scene scene = ball_scene(1'000'000, 12);
    scene.goos[0].def.velocity[1] = -4;
    scene.world.max_substeps = kSubsteps;
    return measure(scene, backend_options, 0, frames, [](const TimedWorld&) {});
}

Json bench_throng(const stage::BackendOptions& backend_options, int frames) {
    const stage::Scene scene = character_scene(16, 4'000, 12, 2.4);
    const stage::dvec3 middle = stage::make_vec3(scene.goos.back().def.position) / 2.0;
    return measure(scene, backend_options, frames, frames, [&](const TimedWorld& each) {
        for (size_t i = 0; i < scene.goos.size(); ++i) {
            const stage::dvec3 inward = (middle - stage::make_vec3(scene.goos[i].def.position)) * stage::dvec3(1, 0, 1);
            drive(each, i, 0.2 * normalize(inward));
        }
    });
}

Json bench_sizes(const stage::BackendOptions& backend_options, int frames) {
    Json result;
    for (const int particles : {4'000, 16'000, kParticles, 250'000, 1'000'000}) {
        if (backend_options.backend == OOZE_BACKEND_CPU && particles > 250'000) continue;
        const stage::Scene scene = ball_scene(particles, 4);
        TimedWorld timed_world(scene, {backend_options.backend, 1, backend_options.gpu}, false);
        timed_world.run_frames(backend_options.backend == OOZE_BACKEND_CPU ? frames : frames / 2 + 1);
        result[std::to_string(particles)] = {{"ms_per_frame", timed_world.timing().ms},
                                             {"center_height_m", timed_world.timing().height}};
    }
    return result;
}

Json bench_quality(const stage::BackendOptions& backend_options, int frames) {
    Json result;
    for (const int halvings : {0, 1, 2, 4}) {
        stage::Scene scene = default_slime_scene();
        ooze_quality_def_init(&scene.quality.emplace(), sizeof(OozeQualityDef));
        scene.quality->quality = 1 / float(1 << halvings);
        TimedWorld timed_world(scene, {backend_options.backend, 1, backend_options.gpu}, false);
        drive(timed_world, 0, {kWalk, 0, 0});
        timed_world.run_frames(60);
        timed_world.clear_times();
        timed_world.run_frames(frames);
        result[std::to_string(timed_world.simulation().goo(0).particle_count)] = {
            {"ms_per_frame", timed_world.timing().ms}, {"substeps", timed_world.simulation().stats().substeps}};
    }
    return result;
}

Json bench_threads() {
    const stage::Scene scene = ball_scene(250'000, 4);
    TimedWorld one(scene, {OOZE_BACKEND_CPU, 1}, true), all(scene, {}, true);
    run_interleaved({&one, &all}, 9);
    return {{"threads", ooze_default_threads()}, {"one_ms", one.timing().ms},
            {"all_ms", all.timing().ms},         {"times_one_thread", one.timing().ms / all.timing().ms},
            {"one_passes_ms", one.passes()},     {"all_passes_ms", all.passes()}};
}

Json bench_start() {
    const stage::Scene scene = stair_scene(56);
    ooze::Stopwatch stopwatch;
    TimedWorld timed_world(scene, {OOZE_BACKEND_CPU, 1}, false);
    timed_world.run_frames(1);
    const double start_ms = stopwatch.lap();
    drive(timed_world, 0, {-kWalk, 0, 0});
    timed_world.run_frames(15);
    return {{"triangles", scene.colliders[0].mesh.indices.size() / 3},
            {"start_ms", start_ms},
            {"ms_per_frame", timed_world.timing().ms},
            {"frames_worth", start_ms / timed_world.timing().ms}};
}

} // namespace bench
