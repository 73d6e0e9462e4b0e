#pragma once

#include "render/meshes/skins.h"

namespace ooze::render {

struct SeenMesh {
    int subject;
    Rect pixels;
    double pixel_size; ///< at its nearest
    double z;          ///< of its middle
};

Vector<SeenMesh> find_seen_meshes(const RenderScene& subjects, const HostView& view);

/// From back to front. A large mesh is in a later layer than those behind it, and so shows them through itself.
Vector<Vector<SeenMesh>> in_layers(Vector<SeenMesh> seen, const HostView& view);

/// Draws meshes into the host's colour, depth and motion, all at once.
class MeshPicture {
public:
    MeshPicture(gpu::Queue& queue, PassTimer& timer, Skins& skins, ModelBuffers& models, ViewBuffers& view_buffers);

    void draw(const RenderScene& subjects, std::span<const SeenMesh> seen, const HostView& view);

private:
    void commit(const DrawConstants& constants, const HostView& view);

    gpu::Queue& queue_;
    PassTimer& timer_;
    Skins& skins_;
    ModelBuffers& models_;
    ViewBuffers& view_buffers_;
    gpu::Buffer meshes_, fragments_;
};

} // namespace ooze::render
