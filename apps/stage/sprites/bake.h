#pragma once

#include "stage/run/simulation.h"

namespace stage {

/// Films goo into a sprite sheet with true maps, through a parallel lens. It needs no GPU.
class Bake {
public:
    /// `frame` is the size of each. Throws BadInput if they would not fit in a sheet, or the scene has no goo.
    Bake(const Scene& scene, Size frame, int frames);

    /// Of the goo as it is now, to be shown for this long.
    void add_frame(const Simulation& simulation, double seconds);
    /// Framed so that all the goo is always within it.
    Sheet finish() const;

    /// Right, up and toward the eye.
    struct Body {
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
    std::vector<std::vector<Body>> frames_;
    std::vector<float> seconds_;
};

} // namespace stage
