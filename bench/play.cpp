#include "bench/play.h"

#include <chrono>

#include "playground/game.h"
#include "playground/options.h"
#include "stage/scene/samples.h"

namespace bench {

using namespace stage;

Json bench_play() {
    const bool is_hardware = has_hardware_gpu();
    OozeVulkanDef def;
    ooze_vulkan_def_init(&def, sizeof def);
    def.lazy = int(!is_hardware); // as in the playground
    const VulkanHandle vulkan = open_vulkan(def);
    const Size size = is_hardware ? Size{2560, 1440} : Size{320, 180};
    const BackendOptions backend_options = {is_hardware ? OOZE_BACKEND_GPU : OOZE_BACKEND_CPU, 0,
                                            ooze_vulkan_runner(vulkan.get())};
    playground::PlaygroundGame game(scene_or_sample(playground::kDefaultScene), backend_options, {}, size);
    std::vector<double> whole, simulating, painting;
    // The first second lets the clocks rise.
    for (int frame = is_hardware ? -60 : -2; frame < (is_hardware ? 900 : 10); ++frame) {
        const auto start = std::chrono::steady_clock::now();
        const double bearing = frame / 60.0;
        if (frame % 90 == 45) game.player.jump(game.session.simulation());
        game.advance(OOZE_STEP_SECONDS, {std::sin(bearing), std::cos(bearing)});
        game.render_picture(size);
        if (frame < 0) continue;
        whole.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
        simulating.push_back(game.cost().simulating);
        painting.push_back(game.cost().painting);
    }
    std::ranges::sort(whole);
    // Timing the passes slows the frame, so the passes are timed last.
    Json passes = Json::object();
    game.is_profiling = true;
    game.advance(OOZE_STEP_SECONDS, {});
    game.render_picture(size);
    for (const auto& [name, ms] : game.cost().picture_passes) passes[name] = passes.value(name, 0.0) + ms;
    return {{"device", vulkan_devices()[0].name},
            {"width", size.width},
            {"height", size.height},
            {"particles", std::lround(playground::count_particles(game.session.simulation().scene()))},
            {"median_ms", median(whole)},
            {"99th_percentile_ms", whole[whole.size() * 99 / 100]},
            {"slowest_ms", whole.back()},
            {"simulating_ms", median(simulating)},
            {"painting_ms", median(painting)},
            {"passes_ms", passes}};
}

} // namespace bench
