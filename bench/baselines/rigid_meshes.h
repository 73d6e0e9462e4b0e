#pragma once

#include "bench/baselines/raster.h"
#include "stage/run/camera.h"

namespace bench {

/// The baseline for drawing crawlers: the first one's mesh as it is now, at each one's root, in one draw of the GPU's
/// own rasterizer, with one light and no shadow.
class RigidMeshes {
public:
    RigidMeshes(const stage::Simulation& simulation, const OozeGpuRunner& runner, stage::Size size);

    /// Returns the milliseconds that it took.
    double draw(const stage::Camera& camera);
    uint32_t triangles() const { return corner_count_ / 3; }

private:
    const stage::Simulation& simulation_;
    Raster raster_;
    uint32_t corner_count_;
    OozeGpuId corners_, places_;
};

} // namespace bench
