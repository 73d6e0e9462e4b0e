#pragma once

#include "stage/run/simulation.h"

namespace stage {

/// A body in one frame. Positions are in metres from `center`.
struct BakedFrame {
    dvec3 center{0};
    std::vector<vec3> positions, normals;
    /// Only goo has these three. `colors` is what the goo lets through, in linear RGB.
    std::vector<vec3> velocities, colors;
    std::vector<uint32_t> indices;
};

struct BakedBody {
    std::string name;
    bool is_goo;
    vec4 color{0}; ///< linear, with alpha
    float ior = 1.33f, roughness = 0.1f;
    float thickness = 0;     ///< m; the goo's diameter
    float transmission = 0;  ///< the fraction of the light that crosses the goo unscattered
    bool has_colors = false; ///< the vertices differ in colour, or their colour changes
    /// Only a body other than goo has these two, which are the same in every frame.
    std::vector<glm::vec2> uvs;
    std::vector<uint32_t> indices;
    std::vector<BakedFrame> frames; ///< empty of vertices where the body does not exist

    const std::vector<uint32_t>& indices_in(const BakedFrame& frame) const { return is_goo ? frame.indices : indices; }
};

/// The meshes of a scene's goo, soft bodies and crawlers over time, for the writers of animations.
class Bake {
public:
    /// Throws BadInput if the scene has nothing to bake.
    Bake(const Scene& scene, OozeMeshDetail detail);

    /// `step` counts steps of the simulation. Throws BadInput once the bake is too large.
    void add_frame(const Simulation& simulation, int step);

    /// Each frame's steps since the first frame.
    const std::vector<int>& steps() const { return steps_; }
    /// The bodies that have triangles in some frame. Throws BadInput if there is none.
    std::vector<const BakedBody*> bodies() const;

private:
    void add_goo(BakedBody& body, const Simulation& simulation, size_t goo) const;

    OozeMeshDetail detail_;
    std::vector<BakedBody> bodies_; ///< the goos, the soft bodies, and then the crawlers with meshes
    std::vector<int> steps_;
    int first_step_ = 0;
    size_t vertices_ = 0;
};

} // namespace stage
