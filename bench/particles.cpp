#include "bench/particles.h"

#include <glm/ext/matrix_transform.hpp>

#include "bench/baselines/raster.h"
#include "bench/timed_renderer.h"
#include "bench_shaders.h"
#include "core/profile.h"

namespace bench {
namespace {

using namespace stage;

constexpr Size kSize = {2560, 1440};
constexpr float kWidth = 20; // m

/// A square bed of particles that is wholly in view, and fills most of the picture.
Scene bed_scene(int side, float size) {
    Scene scene = {.camera = {.position = dvec3(0, 15, 22), .target = dvec3(0, 0, 2)}, .render = {.samples = 1}};
    ooze_world_def_init(&scene.world, sizeof scene.world);
    scene.world.floor = 0;
    OozeEmitterDef& def = scene.emitters.emplace_back().def;
    ooze_emitter_def_init(&def, sizeof def);
    def.source = OOZE_FROM_GRID;
    def.grid[0] = def.grid[2] = side;
    def.spacing = kWidth / float(side);
    def.sizes[0] = def.sizes[1] = size;
    def.noise_speed[1] = 1;
    def.noise_frequency = 0.25f;
    def.noise_amplitude = 0.75f;
    def.noise_abs = 1;
    put3(vec3(0.1f, 0.2f, 1), def.color_a);
    put3(vec3(0.2f, 1, 0.3f), def.color_b);
    return scene;
}

/// The host's time for a step and a draw, with a runner that does nothing, so that no driver or GPU time is counted.
double host_microseconds(const Scene& scene, const Camera& camera) {
    constexpr int kFrames = 2000;
    const OozeGpuRunner idle = {OOZE_GPU_VERSION,
                                nullptr,
                                [](void*) { return OozeGpuId(1); },
                                [](void*, const OozeGpuCommand*, size_t) { return OOZE_OK; },
                                [](void*, OozeGpuId, void*, size_t) { return OOZE_OK; },
                                [](void*) { return ""; }};
    Simulation simulation(scene, {OOZE_BACKEND_CPU, 1, &idle});
    OozeViewDef view = {.size = sizeof view,
                        .reversed_depth = 1,
                        .width = kSize.width,
                        .height = kSize.height,
                        .color = 1,
                        .depth = 1,
                        .out_color = 1,
                        .out_depth = 1};
    put3(camera.eye(), view.eye);
    const mat4 clip_from_eye = camera.clip_from_eye();
    std::copy_n(value_ptr(clip_from_eye), 16, view.clip_from_eye);
    ooze::Stopwatch watch;
    for (int frame = 0; frame < kFrames; ++frame) {
        simulation.step();
        check(ooze_world_draw(simulation.world(), &view));
    }
    return 1000 * watch.lap() / kFrames;
}

Json bench_bed(const OozeGpuRunner& runner, int side, float size) {
    struct Constants {
        mat4 clip_from_world;
        vec4 shape;
    };
    const Scene scene = bed_scene(side, size);
    TimedRenderer renderer(scene, runner, kSize);
    RasterTarget raster(runner, kSize);
    const Camera& camera = renderer.camera();
    std::vector<double> quads_ms;
    const int frames = has_hardware_gpu() ? 40 : 1;
    for (int frame = -frames; frame < frames; ++frame) {
        renderer.render_frame(frame >= 0);
        const Constants constants = {translate(camera.clip_from_eye(), -camera.eye()),
                                     vec4(side, kWidth / float(side), size, (frame + frames) / 60.0)};
        const double ms = raster.time({.vertex_shader = &shaders::particle_quads_vert,
                                       .fragment_shader = &shaders::particle_quads_frag,
                                       .arguments = raster.gpu.arguments({}, constants),
                                       .vertex_count = uint32_t(6 * side * side),
                                       .blend = OOZE_GPU_BLEND_OVER});
        if (frame >= 0) quads_ms.push_back(ms);
    }
    return {{"pixels_across", size / camera.height_at(camera.focus()) * kSize.height},
            {"ms", renderer.ms()},
            {"motes_ms", renderer.ms("motes")},
            {"filing_ms", renderer.ms("filing")},
            {"blots_ms", renderer.ms("blots")},
            {"rasterized_quads_ms", median(quads_ms)},
            {"times_rasterized_quads", renderer.ms() / median(quads_ms)},
            {"host_microseconds", host_microseconds(scene, camera)}};
}

} // namespace

Json bench_particles() {
    const VulkanHandle vulkan = open_vulkan(false);
    const OozeGpuRunner& runner = *ooze_vulkan_runner(vulkan.get());
    return {{"device", vulkan_devices()[0].name},
            {"10000_small", bench_bed(runner, 100, 0.04f)},
            {"1000000_small", bench_bed(runner, 1000, 0.04f)},
            {"1000000_middling", bench_bed(runner, 1000, 0.12f)},
            {"100000_large", bench_bed(runner, 316, 0.5f)}};
}

} // namespace bench
