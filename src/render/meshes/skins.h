#pragma once

#include "gpu/pass_timer.h"
#include "level/level_buffers.h"
#include "render/model_buffers.h"
#include "render/render_scene.h"
#include "render/view.h"

namespace ooze::render {

using crawl::Pose;

#include "render/meshes/mesh_render_types.glsl"

/// Deforms the subjects' meshes on the GPU.
class Skins {
public:
    Skins(gpu::Queue& queue, PassTimer& timer, ModelBuffers& models);

    /// Does nothing unless a body or the level has changed.
    void update(const RenderScene& subjects);
    void deform_into(const RenderScene& subjects, dvec3 origin, gpu::Id buffer);

    /// For faces.glsl.
    gpu::Bindings triangles() const;
    gpu::Binding poses() const { return skins_.read_at(kSkinsSlot); }
    /// For rigs.glsl.
    gpu::Bindings rigs() const { return {poses(), rigs_.read_at(kRigsSlot), points_.read_at(kSoftPointsSlot)}; }

private:
    void deform(const RenderScene& subjects, Vector<Skin> skins, gpu::Id into);
    /// Lists the colliders near each crawler, one list after another.
    void gather_colliders(const Probe& probe, std::span<Skin> skins);
    void drape(int count, int groups, const gpu::Bindings& vertices);
    void carry(const RenderScene& subjects, std::span<const Skin> skins, const gpu::Bindings& vertices);

    gpu::Queue& queue_;
    PassTimer& timer_;
    ModelBuffers& models_;
    LevelBuffers level_;
    gpu::Buffer skins_, ground_, moved_, points_;
    gpu::GrowingBuffer rigs_;
    Vector<Skin> in_moved_;
    uint64_t level_changes_ = 0, soft_revision_ = 0, model_revision_ = 0;
};

/// Meshes whose faces are to be drawn in one dispatch.
class MeshList {
public:
    MeshList(const RenderScene& subjects, dvec3 eye);

    /// `pixel_size` is the least that it is seen at.
    void add(int subject, const Rect& pixels, double pixel_size);

    Vector<DrawnMesh> meshes;
    int groups = 0;

private:
    const RenderScene& subjects_;
    dvec3 eye_;
    Vector<int> first_moved_;
    uint faces_ = 0;
};

} // namespace ooze::render
