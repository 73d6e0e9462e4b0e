#pragma once

#include "bench/contender.h"
#include "stage/render/painter.h"

namespace bench {

/// A scene with its painter, and the times of its pictures.
class Set {
public:
    Set(stage::Scene scene, const OozeGpuRunner& runner, stage::Size size);

    /// Steps first.
    void take_picture(bool is_measured);

    stage::Simulation& simulation() { return simulation_; }
    const stage::Camera& camera() const { return camera_; }
    /// Of all of the library's passes, or of one.
    double ms() const { return median(totals_); }
    double ms(const std::string& pass) const { return median(passes_.at(pass).get<std::vector<double>>()); }
    Json describe();

private:
    /// Of the last picture, by its depth against the empty level's.
    double covered_share();

    stage::Scene scene_;
    const OozeGpuRunner& runner_;
    stage::Size size_;
    stage::Simulation simulation_;
    stage::Camera camera_;
    stage::Painter painter_;
    Json passes_ = Json::object();
    std::vector<double> totals_, pictures_;
};

} // namespace bench
