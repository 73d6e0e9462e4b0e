#include "bench/pictures.h"

#include "bench/timed_renderer.h"

namespace bench {
namespace {

using namespace stage;

constexpr double kCloseUp = 0.675, kMiddleDistance = 12; // m; close up, the slime covers a quarter of the picture

Scene portrait(double distance, OozeGooStyle style, bool is_in_view) {
    Scene scene{};
    ooze_world_def_init(&scene.world, sizeof scene.world);
    scene.world.sleep = 0;
    scene.world.cell_size = kCellSize;
    OozeGooDef& goo = scene.goos.emplace_back().def;
    ooze_goo_def_init(&goo, sizeof goo);
    goo.volume = float(kParticles) / 8 * kCellSize * kCellSize * kCellSize;
    goo.position[1] = 0.15;
    goo.eyes = 1;
    goo.bubbles = 40;
    const dvec3 center(0, 0.14, 0), back = distance * normalize(dvec3(0.3, 0.35, 1));
    scene.camera.position = center + back;
    scene.camera.target = center + (is_in_view ? dvec3(0) : dvec3(back.x, 4 * back.y, back.z) * 2.0);
    scene.lighting.sun_direction = normalize(vec3(0.7, -1, 0.3));
    scene.render = {.samples = 1, .taa = true};
    scene.render.goo = style;
    return scene;
}

/// Fifty slimes of 16,000 particles in five rows, at about the middle distance.
Scene crowd(double distance) {
    Scene scene = portrait(distance, OOZE_GOO_MARCH, true);
    scene.world.cell_size = 0.023f;
    scene.goos.resize(50, scene.goos[0]);
    for (int i = 0; i < 50; ++i) {
        const int column = i % 10, row = i / 10;
        put3(dvec3(0.7 * (column - 4.5), 0.15, 0.7 * (row - 2)), scene.goos[i].def.position);
    }
    return scene;
}

Scene at_quality(Scene scene, OozeDrawQuality quality) {
    scene.render.quality = quality;
    return scene;
}

} // namespace

Json compare_close_ups(const OozeGpuRunner& first, const OozeGpuRunner& second) {
    const bool is_hardware = has_hardware_gpu();
    const Size size = is_hardware ? Size{2560, 1440} : Size{320, 180};
    const Scene scene = portrait(kCloseUp, OOZE_GOO_MARCH, true);
    TimedRenderer one(scene, first, size), other(scene, second, size);
    for (int frame = is_hardware ? -50 : -1; frame < (is_hardware ? 40 : 2); ++frame) {
        for (TimedRenderer* renderer : {&one, &other}) renderer->render_frame(frame >= 0);
    }
    return {{"ms", {one.ms(), other.ms()}},
            {"passes_ms", {one.passes(), other.passes()}},
            {"ratio", other.ms() / one.ms()}};
}

Json bench_render() {
    const VulkanHandle vulkan = open_vulkan(false);
    const OozeGpuRunner& runner = *ooze_vulkan_runner(vulkan.get());
    const bool is_hardware = has_hardware_gpu();
    // A software driver gets a quarter of the rows, and comes nearer so that the far slime keeps its size in pixels.
    const uint32_t shrink = is_hardware ? 1 : 4;
    const Size size = {2560 / shrink, 1440 / shrink};
    TimedRenderer close_up(portrait(kCloseUp, OOZE_GOO_MARCH, true), runner, size);
    TimedRenderer low(at_quality(portrait(kCloseUp, OOZE_GOO_MARCH, true), OOZE_DRAW_LOW), runner, size);
    TimedRenderer high(at_quality(portrait(kCloseUp, OOZE_GOO_MARCH, true), OOZE_DRAW_HIGH), runner, size);
    TimedRenderer marched(portrait(kMiddleDistance / shrink, OOZE_GOO_MARCH, true), runner, size);
    TimedRenderer splatted(portrait(kMiddleDistance / shrink, OOZE_GOO_SPLAT, true), runner, size);
    TimedRenderer unseen(portrait(kMiddleDistance, OOZE_GOO_MARCH, false), runner, size);
    // Frames are interleaved, so that load on the machine slows every scene equally.
    for (int frame = is_hardware ? -50 : -2; frame < (is_hardware ? 40 : 15); ++frame) {
        for (TimedRenderer* renderer : {&close_up, &low, &high, &marched, &splatted, &unseen})
            renderer->render_frame(frame >= 0);
    }
    Json result = {{"device", vulkan_devices()[0].name},
                   {"width", size.width},
                   {"height", size.height},
                   {"particles", kParticles},
                   {"close_up", close_up.describe()},
                   {"close_up_low", low.describe()},
                   {"close_up_high", high.describe()},
                   {"far_march", marched.describe()},
                   {"far_splat", splatted.describe()},
                   {"out_of_view", unseen.describe()}};
    if (is_hardware) {
        TimedRenderer fifty(crowd(kMiddleDistance), runner, size);
        for (int frame = -20; frame < 20; ++frame) fifty.render_frame(frame >= 0);
        result["fifty_far"] = fifty.describe();
    }
    result["far_splat"]["times_far_march"] = splatted.ms() / marched.ms();
    return result;
}

} // namespace bench
