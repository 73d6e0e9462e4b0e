#pragma once

#include "stage/export/glb.h"
#include "stage/run/simulation.h"

namespace stage {

/// Bakes goo, soft bodies and crawlers into one animation of a glTF file.
class GltfAnimationWriter {
public:
    /// Throws BadInput if there is nothing to bake, or too much.
    GltfAnimationWriter(const Scene& scene, int frames);

    /// Of the bodies as they are now. The animation starts with the first.
    void add_frame(const Simulation& simulation, double seconds);
    std::string finish();

private:
    using Json = Glb::Json;

    /// A mesh that keeps its vertices, and so has a morph target for each frame after the first.
    struct Morphing {
        std::string name;
        Json primitive;
        std::vector<vec3> first_positions, first_normals, centers;
    };
    /// Goo has other triangles in each frame, so each is a node of its own, which has its size only then.
    struct Flipbook {
        Json pages = Json::array();
        size_t material = 0;
    };

    size_t add_material(const std::string& name, vec4 color);
    void add_page(const Simulation& simulation, size_t goo);
    void add_pose(size_t number, const std::string& name, const OozeSkin& skin, vec4 color);
    void animate(size_t node, const char* path, size_t times, size_t values, const char* interpolation);
    void animate_pages();

    const Scene& scene_;
    Glb file_;
    std::optional<double> start_;
    std::vector<float> times_;
    std::vector<Morphing> morphings_;
    std::vector<Flipbook> flipbooks_;
    std::vector<std::vector<size_t>> pages_; ///< the nodes of each frame
    Json channels_, samplers_;
};

} // namespace stage
