#pragma once

#include "gpu/pass_timer.h"
#include "level/level_buffers.h"
#include "render/model_buffers.h"
#include "render/render_scene.h"
#include "render/view.h"

namespace ooze::render {

using crawl::CrawlerPose;

#include "render/meshes/mesh_render_types.glsl"

/// Deforms the meshes of crawlers and soft bodies on the GPU.
class MeshDeformer {
public:
    MeshDeformer(gpu::Queue& queue, PassTimer& timer, ModelBuffers& models);

    /// Does nothing unless a body or the level has changed.
    void update(const RenderScene& render_scene);
    void deform_into(const RenderScene& render_scene, dvec3 origin, gpu::Id buffer);

    /// The bindings of faces.glsl.
    auto triangles() const {
        return gpu::join(deformed_vertices_.read_at(slot::moved), models_.triangles.read_at(slot::faces),
                         models_.paints.read_at(slot::paints));
    }
    auto poses() const { return deformed_meshes_.read_at(slot::deformed_meshes); }
    /// The bindings of rigs.glsl.
    auto rigs() const { return gpu::join(poses(), rigs_.read_at(slot::rigs), points_.read_at(slot::soft_points)); }

private:
    auto vertices(gpu::Id into) const {
        return gpu::join(models_.vertices.read_at(slot::resting), gpu::write_buffer(slot::moved, into));
    }
    void deform(const RenderScene& render_scene, Vector<DeformedMesh> deformed_meshes, gpu::Id into);
    /// Lists the colliders near each crawler, one list after another.
    void gather_colliders(const LevelProbe& probe, std::span<DeformedMesh> deformed_meshes);
    /// Samples the ground under each crawler, and then deforms the crawler's mesh to lie on it.
    void deform_crawlers(int count, int groups, gpu::Id into);
    /// Skins each soft body's mesh to the body's simulated points.
    void deform_soft_bodies(const RenderScene& render_scene, std::span<const DeformedMesh> deformed_meshes,
                            gpu::Id into);

    gpu::Queue& queue_;
    PassTimer& timer_;
    ModelBuffers& models_;
    LevelBuffers level_;
    gpu::Buffer deformed_meshes_, ground_, deformed_vertices_, points_;
    gpu::GrowingBuffer rigs_;
    Vector<DeformedMesh> last_deformed_; ///< the meshes that `deformed_vertices_` holds
    uint64_t level_revision_ = 0, soft_revision_ = 0, model_revision_ = 0;
};

/// Meshes whose faces are to be drawn in one dispatch.
class MeshList {
public:
    MeshList(const RenderScene& render_scene, dvec3 eye);

    /// `pixel_size` is the metres per pixel at the mesh's nearest point.
    void add(int scene_index, const Rect& pixels, double pixel_size);

    Vector<DrawnMesh> meshes;
    int groups = 0;

private:
    const RenderScene& render_scene_;
    dvec3 eye_;
    Vector<int> first_moved_; ///< index of each mesh's first deformed vertex
    uint face_count_ = 0;
};

} // namespace ooze::render
