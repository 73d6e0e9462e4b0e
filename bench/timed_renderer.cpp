#include "bench/timed_renderer.h"

namespace bench {

using namespace stage;

TimedRenderer::TimedRenderer(Scene scene, const OozeGpuRunner& runner, Size size)
    : scene_(std::move(scene)),
      runner_(runner),
      size_(size),
      simulation_(scene_, {has_hardware_gpu() ? OOZE_BACKEND_GPU : OOZE_BACKEND_CPU, 0, &runner}),
      camera_(simulation_, double(size.width) / size.height),
      scene_renderer_(simulation_, camera_, runner, size) {
    check(ooze_world_set_profiling(simulation_.world(), 1));
}

void TimedRenderer::render_frame(bool is_measured) {
    simulation_.step();
    const double picture = scene_renderer_.render_picture();
    const OozePassTime* timed = nullptr;
    size_t count = 0;
    check(ooze_world_get_draw_profile(simulation_.world(), &timed, &count));
    if (!is_measured) return;
    pictures_.push_back(picture);
    totals_.push_back(0);
    for (const OozePassTime& pass : std::span(timed, count)) {
        passes_[pass.name].push_back(pass.ms);
        totals_.back() += pass.ms;
    }
}

double TimedRenderer::ms() const {
    std::vector<double> pairs;
    pairs.reserve(totals_.size());
    for (size_t i = 0; i < totals_.size(); ++i) pairs.push_back((totals_[i] + totals_[(i + 1) % totals_.size()]) / 2);
    return median(pairs);
}

Json TimedRenderer::passes() const {
    Json passes = passes_;
    for (Json& times : passes) times = median(times.get<std::vector<double>>());
    return passes;
}

Json TimedRenderer::describe() {
    return {{"share_of_picture", covered_fraction()},
            {"ms", ms()},
            {"share_of_the_stages_time", ms() / median(pictures_)},
            {"passes_ms", passes()}};
}

double TimedRenderer::covered_fraction() {
    Scene level = scene_;
    level.goos.clear();
    level.crawlers.clear();
    level.render.taa = false;
    TimedRenderer empty(level, runner_, size_);
    empty.scene_renderer_.render_picture();
    const std::vector<vec4> with = scene_renderer_.read_linear(), without = empty.scene_renderer_.read_linear();
    // The two pictures are jittered differently, which matters near the horizon.
    const double near = (scene_.crawlers.empty() ? 1.1 : 3) * distance(camera_.eye(), camera_.target());
    double covered = 0;
    for (size_t i = 0; i < with.size(); ++i) covered += double(with[i].w < std::min(0.998 * without[i].w, near));
    return covered / double(with.size());
}

} // namespace bench
