#pragma once

#include "stage/render/post_processor.h"
#include "stage/render/scene_lights.h"
#include "stage/render/sky.h"

namespace stage {

struct SceneRendererOptions {
    bool is_live = false;       ///< never takes extra samples when there is no TAA history
    bool is_low_detail = false; ///< coarser shadows and spheres, for a small picture
    OozeGpuId bytes = 0;        ///< optional buffer that receives the pixels of read_image()
};

/// Draws the level as a game would, and has the library draw the slime over the level. Each sample of a picture is a
/// complete render, with the camera jittered by a fraction of a pixel.
class SceneRenderer {
public:
    SceneRenderer(const Simulation& simulation, const Camera& camera, const OozeGpuRunner& runner, Size size,
                  const SceneRendererOptions& options = {});

    /// Renders a picture, and returns the GPU time in milliseconds.
    double render_picture(bool times_passes = false);
    /// Milliseconds for each of the stage's passes, if the last picture timed them. The library times the slime's
    /// passes.
    const std::vector<std::pair<std::string, double>>& passes() const { return passes_; }
    /// The last picture, from the top row down, as sRGB bytes with alpha.
    std::vector<uint32_t> read_image() { return post_.read_image(); }
    /// For each pixel: the unweighted mean of the samples in rgb, and the first sample's depth in metres in alpha.
    std::vector<vec4> read_linear() { return post_.read_linear(); }

private:
    struct Sample {
        int index, count;
        vec2 jitter;          ///< pixels
        float noise_rotation; ///< see SampleUniforms
    };
    struct Previous {
        dvec3 eye;
        mat4 clip_from_eye;
        double time;
    };

    /// The simulated time that a picture shows, in seconds.
    double time() const;
    /// Ends the previous pass. A pass with a null name is not timed.
    void start_pass(const char* name);
    void collect_passes();
    void render_sample(const Sample& sample);
    /// Lights the G-buffer into the picture, with the slime's occlusion and shadows.
    void light_level(const OozeViewDef& view);
    void upload_frame(const Sample& sample, const dmat4& clip_from_eye);
    OozeViewDef view_for(const Sample& sample, const mat4& clip_from_eye) const;

    const Simulation& simulation_;
    const Camera& camera_;
    HostCommandList gpu_;
    Size size_;
    SceneRendererOptions options_;
    SkyEnvironment sky_;
    LevelRenderer level_renderer_;
    SceneLights scene_lights_;
    PostProcessor post_;
    OozeGpuId frame_, reprojections_, sky_image_, surfaces_, level_depth_, ambient_, direct_, color_, depth_, motion_;
    std::optional<Previous> previous_;
    int pictures_ = 0;
    bool times_passes_ = false;
    std::vector<std::pair<const char*, OozeGpuId>> timestamps_;
    std::vector<std::pair<std::string, double>> passes_;
};

} // namespace stage
