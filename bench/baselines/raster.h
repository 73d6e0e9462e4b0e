#pragma once

#include "stage/render/host_command_list.h"

namespace bench {

/// Images for a baseline that uses the GPU's own rasterizer.
class RasterTarget {
public:
    RasterTarget(const OozeGpuRunner& runner, stage::Size size)
        : gpu(runner), color_(gpu.create_image(size)), depth_(gpu.create_image(size, OOZE_GPU_DEPTH32F)) {}

    /// Clears the images, and returns the milliseconds that the draw then takes.
    double time(OozeGpuDraw draw) {
        draw.color = color_;
        draw.depth = depth_;
        OozeGpuDraw clearing = draw;
        clearing.clear = 1;
        clearing.vertex_count = 0;
        gpu.add({OOZE_GPU_DRAW, {.draw = clearing}});
        const OozeGpuId start = gpu.time();
        gpu.add({OOZE_GPU_DRAW, {.draw = draw}});
        return gpu.milliseconds_since(start);
    }

    stage::HostCommandList gpu;

private:
    OozeGpuId color_, depth_;
};

} // namespace bench
