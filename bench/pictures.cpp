#include "bench/pictures.h"

#include "stage/painter.h"

namespace bench {
namespace {

using namespace stage;

constexpr double kCloseUp = 0.675, kMiddleDistance = 12; // metres; from the first it covers a quarter of the picture

Scene portrait(double distance, OozeGooStyle style, bool looks_at_it) {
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
    scene.camera.target = center + (looks_at_it ? dvec3(0) : dvec3(back.x, 4 * back.y, back.z) * 2.0);
    scene.lighting.sun_direction = normalize(vec3(0.7, -1, 0.3));
    scene.render = {.samples = 1, .taa = true, .goo = style};
    return scene;
}

/// A scene with its painter.
struct Set {
    Set(Scene given, const OozeGpuRunner& runner, Size size)
        : scene(std::move(given)),
          simulation(scene, {has_hardware_gpu() ? OOZE_BACKEND_GPU : OOZE_BACKEND_CPU, 0, &runner}),
          camera(simulation, double(size.width) / size.height),
          painter(simulation, camera, runner, size) {}

    Scene scene;
    Simulation simulation;
    Camera camera;
    Painter painter;
};

/// Of the last picture, by its depth against the empty level's.
double covered_share(Set& set, const OozeGpuRunner& runner, Size size) {
    Scene level = set.scene;
    level.goos.clear();
    level.render.taa = false;
    Set empty(level, runner, size);
    empty.painter.paint();
    const std::vector<vec4> with = set.painter.read_linear(), without = empty.painter.read_linear();
    double covered = 0;
    // The two are jittered differently, which counts near the horizon.
    const double near = 1.1 * distance(set.camera.eye(), set.camera.target());
    for (size_t i = 0; i < with.size(); ++i) covered += double(with[i].w < std::min(0.99 * without[i].w, near));
    return covered / double(with.size());
}

Json time_pictures(Scene scene, const OozeGpuRunner& runner, Size size) {
    const int frames = has_hardware_gpu() ? 60 : 5, unmeasured = has_hardware_gpu() ? 120 : 2;
    Set set(std::move(scene), runner, size);
    check(ooze_world_set_profiling(set.simulation.world(), 1));
    Json passes = Json::object();
    std::vector<double> totals, pictures;
    for (int frame = -unmeasured; frame < frames; ++frame) {
        set.simulation.step();
        const double picture = set.painter.paint();
        const OozePassTime* timed = nullptr;
        size_t count = 0;
        check(ooze_world_get_draw_profile(set.simulation.world(), &timed, &count));
        if (frame < 0) continue;
        pictures.push_back(picture);
        totals.push_back(0);
        for (const OozePassTime& pass : std::span(timed, count))
            passes[pass.name].push_back(pass.ms), totals.back() += pass.ms;
    }
    for (Json& times : passes) times = median(times.get<std::vector<double>>());
    return {{"share_of_picture", covered_share(set, runner, size)},
            {"ms", median(totals)},
            {"share_of_the_stages_time", median(totals) / median(pictures)},
            {"passes_ms", passes}};
}

} // namespace

Json bench_render() {
    const VulkanHandle vulkan = open_vulkan(false);
    const OozeGpuRunner& runner = *ooze_vulkan_runner(vulkan.get());
    // A software driver gets a quarter of the rows, and comes nearer so that the far slime keeps its size in pixels.
    const uint32_t shrink = has_hardware_gpu() ? 1 : 4;
    const Size size = {2560 / shrink, 1440 / shrink};
    const auto time = [&](double distance, OozeGooStyle style, bool looks_at_it = true) {
        return time_pictures(portrait(distance, style, looks_at_it), runner, size);
    };
    Json result = {{"device", vulkan_devices()[0].name},
                   {"width", size.width},
                   {"height", size.height},
                   {"particles", kParticles},
                   {"close_up", time(kCloseUp, OOZE_GOO_MARCH)},
                   {"far_march", time(kMiddleDistance / shrink, OOZE_GOO_MARCH)},
                   {"far_splat", time(kMiddleDistance / shrink, OOZE_GOO_SPLAT)},
                   {"out_of_view", time(kMiddleDistance, OOZE_GOO_MARCH, false)}};
    result["far_splat"]["times_far_march"] =
        result["far_splat"]["ms"].get<double>() / result["far_march"]["ms"].get<double>();
    return result;
}

} // namespace bench
