#pragma once

#include "stage/export/glb_builder.h"
#include "stage/run/simulation.h"

namespace stage {

/// Bakes goo, soft bodies and crawlers into one animation of a glTF file.
class GltfAnimationWriter {
public:
    /// Throws BadInput if the scene has nothing to bake, or `frames` is too large.
    GltfAnimationWriter(const Scene& scene, int frames);

    /// Adds the bodies' current poses at the time `seconds`. The animation starts at the first frame added.
    void add_frame(const Simulation& simulation, double seconds);
    std::string finish();

private:
    using Json = GlbBuilder::Json;

    /// A mesh with fixed topology, which has a morph target for each frame after the first.
    struct MorphedMesh {
        std::string name;
        Json primitive;
        std::vector<vec3> first_positions, first_normals, centers;
    };
    /// Goo has different triangles in each frame, so each frame is a node, scaled to almost nothing in the other
    /// frames.
    struct Flipbook {
        Json nodes = Json::array();
        size_t material = 0;
    };

    size_t add_material(const std::string& name, vec4 color);
    void add_flipbook_frame(const Simulation& simulation, size_t goo);
    void add_pose(size_t number, const std::string& name, const OozeSkin& skin, vec4 color);
    void animate(size_t node, const char* path, size_t times, size_t values, const char* interpolation);
    void animate_flipbooks();

    const Scene& scene_;
    GlbBuilder file_;
    std::optional<double> start_;
    std::vector<float> times_;
    std::vector<MorphedMesh> morphed_meshes_;
    std::vector<Flipbook> flipbooks_;
    std::vector<std::vector<size_t>> frame_nodes_; ///< the nodes of each frame
    Json channels_, samplers_;
};

} // namespace stage
