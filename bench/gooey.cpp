#include "bench/gooey.h"

#include "bench/timed_renderer.h"

namespace bench {
namespace {

stage::Scene scene_of(const std::string& text) {
    stage::SceneFiles files(".");
    return stage::parse_scene(text, "benchmark", files);
}

stage::Scene hopping(const char* keys) {
    std::string text = fmt::format(
        "camera = {{position = [0, 0.7, 1.6], target = [0, 0.45, 0]}}\n"
        "render = {{samples = 1}}\nworld = {{sleep = false}}\ngoo = [{{name = 'a', position = [0, 0.2, 0]{}}}]\n",
        keys);
    for (int second = 0; second < 4; ++second) text += fmt::format("[[event]]\ntime = {}.3\njump = 3.2\n", second);
    return scene_of(text);
}

} // namespace

Json bench_strings() {
    const stage::VulkanHandle vulkan = stage::open_vulkan(false);
    const OozeGpuRunner& runner = *ooze_vulkan_runner(vulkan.get());
    const stage::Size size = has_hardware_gpu() ? stage::Size{2560, 1440} : stage::Size{320, 180};
    TimedRenderer gooey(hopping(""), runner, size), clean(hopping(", stickiness = 0, stringiness = 0"), runner, size);
    double gooey_step = 0, clean_step = 0;
    for (int frame = -60; frame < (has_hardware_gpu() ? 180 : 10); ++frame) {
        for (TimedRenderer* each : {&gooey, &clean}) {
            each->render_frame(frame >= 0);
            if (frame >= 0) (each == &gooey ? gooey_step : clean_step) += each->simulation().stats().step_ms;
        }
    }
    return {{"drawing_ms", gooey.ms()},
            {"passes_ms", gooey.passes()},
            {"drawing_times_clean", gooey.ms() / clean.ms()},
            {"step_times_clean", gooey_step / clean_step}};
}

Json bench_tap(const stage::BackendOptions& backend_options, int frames) {
    const stage::Scene scene = scene_of(
        "world = {cell_size = 0.05}\ngoo = [{name = 'a', volume = 0}]\n"
        "tap = [{position = [0, 0.5, 0], radius = 0.06}]\ndrain = [{position = [0, 0, 0]}]");
    const int minute = frames > 1 ? 3600 : 6; // a software driver only tries the scene
    TimedWorld world(scene, {backend_options.backend, 1, backend_options.gpu}, false);
    Json minutes = Json::array();
    for (int i = 0; i < 10; ++i) {
        world.clear_times();
        world.run_frames(minute);
        minutes.push_back({{"ms", world.wall_ms()}, {"bytes", world.simulation().stats().memory}});
    }
    return {{"first_minute", minutes.front()}, {"last_minute", minutes.back()}};
}

} // namespace bench
