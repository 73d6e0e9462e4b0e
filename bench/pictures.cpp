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

/// A scene with its painter, and the times of its pictures.
class Set {
public:
    Set(Scene scene, const OozeGpuRunner& runner, Size size)
        : scene_(std::move(scene)),
          runner_(runner),
          size_(size),
          simulation_(scene_, {has_hardware_gpu() ? OOZE_BACKEND_GPU : OOZE_BACKEND_CPU, 0, &runner}),
          camera_(simulation_, double(size.width) / size.height),
          painter_(simulation_, camera_, runner, size) {
        check(ooze_world_set_profiling(simulation_.world(), 1));
    }

    void take_picture(bool is_measured) {
        simulation_.step();
        const double picture = painter_.paint();
        const OozePassTime* timed = nullptr;
        size_t count = 0;
        check(ooze_world_get_draw_profile(simulation_.world(), &timed, &count));
        if (!is_measured) return;
        pictures_.push_back(picture);
        totals_.push_back(0);
        for (const OozePassTime& pass : std::span(timed, count))
            passes_[pass.name].push_back(pass.ms), totals_.back() += pass.ms;
    }

    double ms() const { return median(totals_); }

    Json describe() {
        Json passes = passes_;
        for (Json& times : passes) times = median(times.get<std::vector<double>>());
        return {{"share_of_picture", covered_share()},
                {"ms", ms()},
                {"share_of_the_stages_time", ms() / median(pictures_)},
                {"passes_ms", passes}};
    }

private:
    /// Of the last picture, by its depth against the empty level's.
    double covered_share() {
        Scene level = scene_;
        level.goos.clear();
        level.render.taa = false;
        Set empty(level, runner_, size_);
        empty.painter_.paint();
        const std::vector<vec4> with = painter_.read_linear(), without = empty.painter_.read_linear();
        // The two are jittered differently, which counts near the horizon.
        const double near = 1.1 * distance(camera_.eye(), camera_.target());
        double covered = 0;
        for (size_t i = 0; i < with.size(); ++i) covered += double(with[i].w < std::min(0.99 * without[i].w, near));
        return covered / double(with.size());
    }

    Scene scene_;
    const OozeGpuRunner& runner_;
    Size size_;
    Simulation simulation_;
    Camera camera_;
    Painter painter_;
    Json passes_ = Json::object();
    std::vector<double> totals_, pictures_;
};

} // namespace

Json bench_render() {
    const VulkanHandle vulkan = open_vulkan(false);
    const OozeGpuRunner& runner = *ooze_vulkan_runner(vulkan.get());
    const bool is_hardware = has_hardware_gpu();
    // A software driver gets a quarter of the rows, and comes nearer so that the far slime keeps its size in pixels.
    const uint32_t shrink = is_hardware ? 1 : 4;
    const Size size = {2560 / shrink, 1440 / shrink};
    Set close_up(portrait(kCloseUp, OOZE_GOO_MARCH, true), runner, size);
    Set marched(portrait(kMiddleDistance / shrink, OOZE_GOO_MARCH, true), runner, size);
    Set splatted(portrait(kMiddleDistance / shrink, OOZE_GOO_SPLAT, true), runner, size);
    Set unseen(portrait(kMiddleDistance, OOZE_GOO_MARCH, false), runner, size);
    // In turn, so that a busy spell on the machine slows them alike.
    for (int frame = is_hardware ? -120 : -2; frame < (is_hardware ? 60 : 15); ++frame) {
        for (Set* set : {&close_up, &marched, &splatted, &unseen}) set->take_picture(frame >= 0);
    }
    Json result = {{"device", vulkan_devices()[0].name},
                   {"width", size.width},
                   {"height", size.height},
                   {"particles", kParticles},
                   {"close_up", close_up.describe()},
                   {"far_march", marched.describe()},
                   {"far_splat", splatted.describe()},
                   {"out_of_view", unseen.describe()}};
    result["far_splat"]["times_far_march"] = splatted.ms() / marched.ms();
    return result;
}

} // namespace bench
