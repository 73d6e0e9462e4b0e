#pragma once

#include "stage/render/gpu_list.h"
#include "stage/run/camera.h"

namespace stage {

/// From a picture's samples to its bytes: exposure, depth of field, temporal anti-aliasing, bloom and tone mapping.
class Post {
public:
    /// `bytes` is a buffer for the picture, or 0 for one of its own.
    Post(const Scene& scene, const Camera& camera, GpuList& gpu, Size size, OozeGpuId bytes);

    /// `frame` is the sample's Frame.
    void add_sample(OozeGpuId frame, OozeGpuId color, OozeGpuId depth);

    struct Timing {
        vec2 jitter;      ///< pixels, the mean of the samples'
        float turn;       ///< see Frame
        bool has_history; ///< the picture before is recent enough to blend with
    };
    void finish(OozeGpuId motion, const Timing& timing);

    std::vector<uint32_t> read_image() { return gpu_.read<uint32_t>(bytes_, size_.pixels()); }
    std::vector<vec4> read_linear() { return gpu_.read<vec4>(linear_, size_.pixels()); }

private:
    struct Level {
        Size size;
        OozeGpuId image;
    };

    OozeGpuId defocus(OozeGpuId picture, float turn);
    OozeGpuId blend_with_history(OozeGpuId picture, OozeGpuId motion, const Timing& timing);
    OozeGpuId bloom(OozeGpuId picture);

    RenderSettings render_;
    double aperture_;
    const Camera& camera_;
    GpuList& gpu_;
    Size size_;
    OozeGpuId linear_, weighted_, bytes_, exposed_, defocused_ = 0;
    std::array<OozeGpuId, 2> histories_{};
    std::vector<Level> bloom_;
};

} // namespace stage
