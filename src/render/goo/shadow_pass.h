#pragma once

#include "render/goo/goo_volume.h"
#include "render/meshes/mesh_deformer.h"
#include "render/view.h"

namespace ooze::render {

/// Traces one light through goo and meshes, and multiplies the host's mask by their shadows and caustics.
class ShadowPass {
public:
    ShadowPass(gpu::Queue& queue, PassTimer& timer, GooVolume& volume, MeshDeformer& deformer,
               ViewBuffers& view_buffers);

    void draw(const RenderScene& render_scene, const HostView& view, uint32_t light, gpu::Id mask);

private:
    /// What a body's map was traced from.
    struct TracedMap {
        uint64_t shape; ///< see traced_shape_of()
        Caster caster;
        dvec3 center; ///< of the map
        dvec3 origin; ///< the centre of the body, which a kept map follows
        int age = 0;  ///< pictures

        bool can_keep(const TracedMap& old) const;
    };
    struct LightMaps {
        explicit LightMaps(gpu::Queue& queue) : tints(queue) {}
        gpu::Buffer tints;
        Vector<TracedMap> traced;
    };

    /// Both draw the casters from constants.first to constants.end. The largest of their maps has `max_tiles` tiles.
    /// `small_casters` is the most drops and strings that one caster may have.
    void cast_goo(const DrawConstants& constants, int max_tiles, int small_casters, const HostView& view,
                  gpu::Buffer& tints);
    void cast_meshes(const DrawConstants& constants, int max_tiles, int groups, gpu::Buffer& tints);

    gpu::Queue& queue_;
    PassTimer& timer_;
    GooVolume& volume_;
    MeshDeformer& deformer_;
    ViewBuffers& view_buffers_;
    gpu::Buffer meshes_, casters_, photons_, bins_, rings_{queue_};
    Deque<LightMaps> maps_; ///< for each light
};

} // namespace ooze::render
