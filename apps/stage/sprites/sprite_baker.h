#pragma once

#include "stage/run/simulation.h"

namespace stage {

/// Renders goo into a sprite sheet with exact normal and transmittance maps, in an orthographic view. Needs no GPU.
class SpriteBaker {
public:
    /// `frame` is the size of each frame. Throws BadInput if the frames would not fit in a sheet, or the scene has no
    /// goo.
    SpriteBaker(const Scene& scene, Size frame, int frames);

    /// Adds the goo's current shape as a frame that lasts `seconds`.
    void add_frame(const Simulation& simulation, double seconds);
    /// Renders the sheet, framed so that all the goo is within every frame.
    Sheet finish() const;

    /// One goo in one frame, in view space: x is right, y is up and z is toward the camera.
    struct GooSurface {
        std::vector<vec3> positions, normals;
        std::vector<uint32_t> indices;
        vec3 color;
        std::vector<vec3> eyes;
        vec2 eye_radii, gaze;
    };

private:
    Size frame_;
    uint32_t columns_;
    glm::dmat3 to_view_;
    std::optional<dvec3> origin_;
    std::vector<std::vector<GooSurface>> frames_;
    std::vector<float> seconds_;
};

} // namespace stage
