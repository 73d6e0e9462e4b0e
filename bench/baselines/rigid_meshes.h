#pragma once

#include "bench/baselines/raster.h"
#include "stage/run/camera.h"

namespace bench {

/// The baseline for drawing crawlers: the first crawler's current mesh, drawn at every crawler's root in one rasterized
/// draw, with one light and no shadow.
class RigidMeshes {
public:
    RigidMeshes(const stage::Simulation& simulation, const OozeGpuRunner& runner, stage::Size size);

    /// Returns the draw's time in milliseconds.
    double draw(const stage::Camera& camera);
    uint32_t triangles() const { return corner_count_ / 3; }

private:
    const stage::Simulation& simulation_;
    RasterTarget raster_;
    uint32_t corner_count_;
    OozeGpuId corners_, offsets_;
};

} // namespace bench
