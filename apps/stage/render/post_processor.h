#pragma once

#include "stage/render/host_command_list.h"
#include "stage/run/camera.h"

namespace stage {

/// Turns a picture's samples into bytes: exposure, depth of field, temporal anti-aliasing, bloom and tone mapping.
class PostProcessor {
public:
    /// `bytes` is the buffer that receives the picture, or 0 to create one.
    PostProcessor(const Scene& scene, const Camera& camera, HostCommandList& gpu, Size size, OozeGpuId bytes);

    /// `frame` is a buffer with the sample's SampleUniforms.
    void add_sample(OozeGpuId frame, OozeGpuId color, OozeGpuId depth);

    struct Timing {
        vec2 jitter;          ///< the samples' mean jitter, in pixels
        float noise_rotation; ///< see SampleUniforms
        bool has_history;     ///< the previous picture is recent enough to blend with
    };
    void finish(OozeGpuId motion, const Timing& timing);

    std::vector<uint32_t> read_image() { return gpu_.read<uint32_t>(bytes_, size_.pixels()); }
    std::vector<vec4> read_linear() { return gpu_.read<vec4>(linear_, size_.pixels()); }

private:
    struct Level {
        Size size;
        OozeGpuId image;
    };

    OozeGpuId defocus(OozeGpuId picture, float noise_rotation);
    OozeGpuId blend_with_history(OozeGpuId picture, OozeGpuId motion, const Timing& timing);
    OozeGpuId bloom(OozeGpuId picture);

    RenderSettings render_;
    double aperture_;
    const Camera& camera_;
    HostCommandList& gpu_;
    Size size_;
    OozeGpuId linear_, weighted_, bytes_, exposed_, defocused_ = 0;
    std::array<OozeGpuId, 2> histories_{};
    std::vector<Level> bloom_;
};

} // namespace stage
