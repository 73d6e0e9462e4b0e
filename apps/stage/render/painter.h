#pragma once

#include "stage/render/lamps.h"
#include "stage/render/post.h"
#include "stage/render/sky.h"

namespace stage {

struct PainterOptions {
    bool is_live = false;  ///< it never stops to take more samples for want of a history
    bool is_rough = false; ///< coarser shadows and balls, for a small picture
    OozeGpuId bytes = 0;   ///< a buffer of the caller's, to get what read_image() returns
};

/// Draws the level as a game would, and has the library draw the slime over it.
/// Each sample of a picture is a whole drawing, with the camera moved by part of a pixel.
class Painter {
public:
    Painter(const Simulation& simulation, const Camera& camera, const OozeGpuRunner& runner, Size size,
            const PainterOptions& options = {});

    /// Returns the milliseconds that the device took.
    double paint(bool times_passes = false);
    /// The stage's own, if the last picture timed them. The library has those of the slime.
    const std::vector<std::pair<std::string, double>>& passes() const { return passes_; }
    /// Of the last picture, from the top row down: sRGB bytes with alpha.
    std::vector<uint32_t> read_image() { return post_.read_image(); }
    /// The plain mean of its samples, then the first one's depth in metres.
    std::vector<vec4> read_linear() { return post_.read_linear(); }

private:
    struct Sample {
        int index, count;
        vec2 jitter; ///< pixels
        float turn;  ///< see Frame
    };
    struct Previous {
        dvec3 eye;
        mat4 clip_from_eye;
        double time;
    };

    /// Seconds, as a picture shows them.
    double time() const;
    /// Ends the pass before. One with no name is not counted.
    void start_pass(const char* name);
    void collect_passes();
    void paint_sample(const Sample& sample);
    void upload_frame(const Sample& sample, const dmat4& clip_from_eye);
    OozeViewDef view_for(const Sample& sample, const mat4& clip_from_eye) const;

    const Simulation& simulation_;
    const Camera& camera_;
    GpuList gpu_;
    Size size_;
    PainterOptions options_;
    Sky sky_;
    Scenery scenery_;
    Lamps lamps_;
    Post post_;
    OozeGpuId frame_, moves_, sky_image_, surfaces_, level_depth_, direct_, color_, depth_, motion_;
    std::optional<Previous> previous_;
    int pictures_ = 0;
    bool times_passes_ = false;
    std::vector<std::pair<const char*, OozeGpuId>> marks_;
    std::vector<std::pair<std::string, double>> passes_;
};

} // namespace stage
