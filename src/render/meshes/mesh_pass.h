#pragma once

#include "render/meshes/mesh_deformer.h"

namespace ooze::render {

struct VisibleMesh {
    int scene_index;
    Rect pixels;
    double pixel_size; ///< metres per pixel at the mesh's nearest point
    double z;          ///< metres along the view axis to the mesh's centre
};

Vector<VisibleMesh> find_visible_meshes(const RenderScene& render_scene, const HostView& view);

/// Groups meshes into layers, from back to front. A large mesh is in a later layer than the meshes behind it, so they
/// show through.
Vector<Vector<VisibleMesh>> in_layers(Vector<VisibleMesh> seen, const HostView& view);

/// Draws one layer of meshes into the host's colour, depth and motion.
class MeshPass {
public:
    MeshPass(gpu::Queue& queue, PassTimer& timer, MeshDeformer& deformer, ModelBuffers& models,
             ViewBuffers& view_buffers);

    void draw(const RenderScene& render_scene, std::span<const VisibleMesh> seen, const HostView& view);

private:
    void commit(const DrawConstants& constants, const HostView& view);

    gpu::Queue& queue_;
    PassTimer& timer_;
    MeshDeformer& deformer_;
    ModelBuffers& models_;
    ViewBuffers& view_buffers_;
    gpu::Buffer meshes_, fragments_;
};

} // namespace ooze::render
