#pragma once

#include "stage/camera.h"
#include "stage/gpu_list.h"
#include "stage/sky.h"

namespace stage {

struct Size {
    uint32_t width, height;

    size_t pixels() const { return size_t(width) * height; }
};

/// Draws the level as a game would, and has the library draw the slime over it.
/// Edges are smoothed by drawing several times with the camera moved by part of a pixel.
class Painter {
public:
    Painter(const Simulation& simulation, const Camera& camera, const OozeGpuRunner& runner, Size size);

    /// Returns the milliseconds that the device took.
    double paint();
    /// Of the last picture, from the top row down: sRGB bytes with alpha; and linear radiance, then depth in metres.
    std::vector<uint32_t> read_image();
    std::vector<vec4> read_linear();

private:
    /// A range of the vertex buffer, and where it is this frame.
    struct Part {
        uint32_t first, count;
        vec4 paint; ///< colour, then the checker's size
        dmat4 eye_from_mesh{1};
    };

    void upload_meshes();
    /// Returns the matrix of the shadow map.
    dmat4 place_parts();
    void draw_parts(const dmat4& clip_from_eye, bool to_shadow_map);
    void paint_sample(int index, const dmat4& shadow_from_eye);
    OozeViewDef view_for(const mat4& clip_from_eye) const;
    double shadow_radius() const;

    const Simulation& simulation_;
    const Camera& camera_;
    GpuList gpu_;
    Size size_;
    SkyHarmonics sky_;
    std::vector<Part> parts_; ///< the colliders, then the floor
    OozeGpuId vertices_ = 0, frame_, shadow_map_, surfaces_, depth_, through_slime_, lit_, color_, final_depth_,
              linear_, toned_, bytes_;
};

} // namespace stage
