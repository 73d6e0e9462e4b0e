#include "bench/bench.h"

#include <fmt/format.h>
#include <hwy/targets.h>
#include <deque>

#include "bench/calls.h"
#include "bench/characters.h"
#include "bench/crawlers.h"
#include "bench/frames.h"
#include "bench/gooey.h"
#include "bench/meshes.h"
#include "bench/navigation.h"
#include "bench/particles.h"
#include "bench/pictures.h"
#include "bench/play.h"
#include "bench/scaling.h"
#include "bench/snapshots.h"
#include "bench/softs.h"
#include "bench/spray.h"
#include "bench/sprites.h"

namespace bench {
namespace {

using stage::BackendOptions;
using stage::has_hardware_gpu;
using stage::Simulation;

constexpr float kLevelSize = 4;

Json describe(const FrameTiming& timing, int particles) {
    return {{"ms_per_frame", timing.ms},
            {"million_particle_steps_per_s", 1e-3 * particles * kSubsteps / timing.ms},
            {"center_height_m", timing.height}};
}

Json describe(const TimedWorld& timed_world, int particles, const FrameTiming& baseline) {
    Json result = describe(timed_world.timing(), particles);
    result["slowest_frame_ms"] = timed_world.slowest_ms();
    result["substeps"] = timed_world.substeps();
    result["times_baseline"] = baseline.ms / timed_world.timing().ms;
    return result;
}

Json bench_simd_target(const stage::Scene& scene, int frames, const FrameTiming& baseline) {
    std::vector<int> counts = {1};
    for (const int count : {2, ooze_default_threads()}) {
        if (count > counts.back() && count <= ooze_default_threads()) counts.push_back(count);
    }
    std::deque<TimedWorld> timed_worlds;
    for (const int count : counts) timed_worlds.emplace_back(scene, BackendOptions{OOZE_BACKEND_CPU, count}, true);
    // Frames are interleaved, so that load on the machine slows every world equally.
    for (int frame = 0; frame < frames; ++frame) {
        for (TimedWorld& timed_world : timed_worlds) timed_world.run_frames(1);
    }
    Json result;
    for (size_t i = 0; i < counts.size(); ++i) {
        Json& row = result[fmt::format("threads_{}", counts[i])] = describe(timed_worlds[i], kParticles, baseline);
        if (i > 0) row["times_one_thread"] = timed_worlds[0].timing().ms / timed_worlds[i].timing().ms;
        row["passes_ms"] = timed_worlds[i].passes();
    }
    return result;
}

Json bench_cpu() {
    constexpr int kFrames = 15;
    const stage::Scene scene = ball_scene(kParticles, kLevelSize);
    const FrameTiming baseline = time_scalar_baseline(Simulation(scene, {}).particles(0), kFrames);
    Json result = {{"particles", kParticles}, {"scalar_baseline", describe(baseline, kParticles)}};
    result[ooze_simd_target()] = bench_simd_target(scene, kFrames, baseline);
    if (std::string_view(ooze_simd_target()) == hwy::TargetName(HWY_AVX3)) {
        hwy::DisableTargets(HWY_AVX3);
        result[ooze_simd_target()] = bench_simd_target(scene, kFrames, baseline);
        hwy::DisableTargets(0);
    }
    return result;
}

Json bench_gpu(int particles) {
    const stage::VulkanHandle vulkan = stage::open_vulkan(false);
    const BackendOptions backend_options = {OOZE_BACKEND_GPU, 0, ooze_vulkan_runner(vulkan.get())};
    const int frames = has_hardware_gpu() ? 30 : 1;
    const stage::Scene scene = ball_scene(particles, kLevelSize);
    TimedWorld by_pass(scene, backend_options, true), whole(scene, backend_options, false);
    if (has_hardware_gpu()) TimedWorld(scene, backend_options, false).run_frames(200); // lets the clocks rise
    const FrameTiming baseline =
        time_three_pass_baseline(Simulation(scene, {}).particles(0), frames, *backend_options.gpu);
    whole.run_frames(frames);
    by_pass.run_frames(frames);
    return {{"device", stage::vulkan_devices()[0].name},
            {"particles", particles},
            {"three_pass_baseline", describe(baseline, particles)},
            {"ooze", describe(whole, particles, baseline)},
            {"passes_ms", by_pass.passes()}};
}

Json bench_memory() {
    const stage::VulkanHandle vulkan = stage::vulkan_devices().empty() ? nullptr : stage::open_vulkan(false);
    Json result;
    for (const float size : {kLevelSize, 200.0f}) {
        const stage::Scene scene = ball_scene(kParticles, size);
        Json& row = result[fmt::format("level_{:g}_m", size)];
        TimedWorld cpu(scene, {}, false);
        cpu.run_frames(30);
        row["cpu_bytes_per_particle"] = cpu.bytes_per_particle();
        if (vulkan) {
            TimedWorld gpu(scene, {OOZE_BACKEND_GPU, 0, ooze_vulkan_runner(vulkan.get())}, false);
            gpu.run_frames(has_hardware_gpu() ? 30 : 1);
            row["gpu_bytes_per_particle"] = gpu.bytes_per_particle();
        }
        const size_t triangles = scene.colliders[0].mesh.indices.size() / 3;
        row["triangles"] = triangles;
        row["bytes_per_triangle"] = double(cpu.simulation().stats().level_memory) / double(triangles);
    }
    return result;
}

/// Runs a benchmark on each back end that is fast enough for it.
Json on_backends(Json (*bench)(const BackendOptions&, int frames), bool on_cpu) {
    Json result;
    if (on_cpu) result["cpu"] = bench({}, 15);
    if (!on_cpu || has_hardware_gpu()) {
        const stage::VulkanHandle vulkan = stage::open_vulkan(false);
        result["gpu"] = bench({OOZE_BACKEND_GPU, 0, ooze_vulkan_runner(vulkan.get())}, has_hardware_gpu() ? 60 : 1);
    }
    return result;
}

Json bench_frames() {
    Json result = on_backends(bench_frame, true);
    if (std::string_view(ooze_simd_target()) == hwy::TargetName(HWY_AVX3)) {
        hwy::DisableTargets(HWY_AVX3);
        result["cpu_with_avx2"] = bench_frame({}, 15);
        hwy::DisableTargets(0);
    }
    return result;
}

Json run_one(const std::string& name) {
    if (name == "cpu") return bench_cpu();
    if (name == "memory") return bench_memory();
    if (name == "render") return bench_render();
    if (name == "snapshot") return bench_snapshots();
    if (name == "gpu-play") return bench_play();
    if (name == "soft") return bench_softs();
    if (name == "sprite-maps") return bench_sprite_maps();
    if (name == "gpu-sprites") return bench_sprite_drawing();
    if (name == "gpu-particles") return bench_particles();
    if (name == "crawl") return bench_crawl();
    if (name == "navigation") return bench_navigation();
    if (name == "scaling") return bench_scaling();
    if (name == "crawl-hour") return bench_crawl_hour();
    if (name == "gpu-crawl") return bench_crawl_drawing();
    if (name == "threads") return bench_threads();
    if (name == "start") return bench_start();
    if (name == "frame") return bench_frames();
    if (name == "slime") return on_backends(bench_slime, true);
    if (name == "calls") return on_backends(bench_calls, true);
    if (name == "common-calls") return bench_common_calls();
    if (name == "spray") return on_backends(bench_spray, true);
    if (name == "quality") return on_backends(bench_quality, true);
    if (name == "sizes") return on_backends(bench_sizes, true);
    if (name == "gpu-splash") return on_backends(bench_splash, false);
    if (name == "gpu-throng") return on_backends(bench_throng, false);
    if (name == "character") return on_backends(bench_character, true);
    if (name == "alive") return on_backends(bench_alive, true);
    if (name == "mesh") return on_backends(bench_mesh, true);
    if (name == "strings") return bench_strings();
    if (name == "tap") return on_backends(bench_tap, true);
    if (name == "sleep") return on_backends(bench_sleep, true);
    if (name == "gpu-crowd") return on_backends(bench_crowd, false);
    return bench_gpu(name == "gpu" ? kParticles : 1'000'000);
}

void print_tree(const Json& tree, int indent) {
    for (const auto& [key, value] : tree.items()) {
        const std::string text = value.is_object()         ? ""
                                 : value.is_number_float() ? fmt::format("{:.4g}", value.get<double>())
                                 : value.is_string()       ? value.get<std::string>()
                                                           : value.dump();
        fmt::print("{:{}}{:<{}}{}\n", "", indent, key, value.is_object() ? 0 : 40 - indent, text);
        if (value.is_object()) print_tree(value, indent + 2);
    }
}

} // namespace

std::vector<std::string> names() {
    return {"cpu",           "gpu",        "gpu-million", "memory",     "character", "gpu-crowd",   "sleep",
            "render",        "crawl",      "crawl-hour",  "gpu-crawl",  "soft",      "sprite-maps", "gpu-sprites",
            "gpu-particles", "snapshot",   "gpu-play",    "frame",      "sizes",     "threads",     "start",
            "gpu-splash",    "gpu-throng", "quality",     "navigation", "scaling",   "slime",       "calls",
            "spray",         "alive",      "strings",     "tap",        "mesh",      "common-calls"};
}

void run(const std::string& name, bool as_json) {
    Json results;
    for (const std::string& each : names()) {
        const bool lacks_device =
            each == "render" ? stage::vulkan_devices().empty() : each.starts_with("gpu") && !has_hardware_gpu();
        if (name.empty() ? lacks_device : each != name) continue;
        results[each] = run_one(each);
        if (!as_json) print_tree({{each, results[each]}}, 0);
        std::fflush(stdout);
    }
    if (as_json) fmt::print("{}\n", results.dump());
}

} // namespace bench
