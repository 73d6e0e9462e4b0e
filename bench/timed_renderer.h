#pragma once

#include "bench/timed_world.h"
#include "stage/render/scene_renderer.h"

namespace bench {

/// A scene with its renderer, and the times of its pictures.
class TimedRenderer {
public:
    TimedRenderer(stage::Scene scene, const OozeGpuRunner& runner, stage::Size size);

    /// Steps the simulation, then renders a picture.
    void render_frame(bool is_measured);

    stage::Simulation& simulation() { return simulation_; }
    const stage::Camera& camera() const { return camera_; }
    /// Median milliseconds of all of the library's passes, or of one pass.
    /// The median over pairs of frames, since some passes run in every other frame.
    double ms() const;
    double ms(const std::string& pass) const { return median(passes_.at(pass).get<std::vector<double>>()); }
    Json passes() const;
    Json describe();

private:
    /// The fraction of the last picture that bodies cover, found by comparing its depth with the empty level's.
    double covered_fraction();

    stage::Scene scene_;
    const OozeGpuRunner& runner_;
    stage::Size size_;
    stage::Simulation simulation_;
    stage::Camera camera_;
    stage::SceneRenderer scene_renderer_;
    Json passes_ = Json::object();
    std::vector<double> totals_, pictures_;
};

} // namespace bench
