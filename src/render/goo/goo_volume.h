#pragma once

#include <optional>

#include "gpu/pass_timer.h"
#include "render/goo/slabs.h"
#include "render/render_types.h"

namespace ooze::render {

/// Every goo body in the form that rays are traced through: blurred fill, bounds, eyes and bubbles.
class GooVolume {
public:
    GooVolume(gpu::Queue& queue, PassTimer& timer);

    /// Returns false if the solver has no grid to draw. The fill is filtered only once per step.
    bool update(const RenderScene& render_scene, dvec3 eye);

    /// Call after update(), and before bubbles() is read. The dispatch is slow and small, so issue it just before
    /// independent work, which the GPU can overlap with it.
    void place_bubbles();

    /// Push constants for a dispatch over the items from `first` up to `end`.
    DrawConstants constants(int first, int end) const;
    /// The bindings of bricks.glsl.
    auto bricks() const {
        return gpu::join(entries_.read_at(slot::entries), bodies_.read_at(slot::bodies),
                         gpu::sample_image(slot::atlas, atlas_.id()));
    }
    /// The bindings of march.glsl.
    auto surface() const { return gpu::join(bricks(), gpu::sample_image(slot::slabs, slab_image_.id())); }
    auto eyes() const { return eyes_.read_at(slot::eyes); }
    auto bubbles() const { return gpu::join(bubbles_.read_at(slot::bubbles), marks_.read_at(slot::marks)); }
    auto points() const { return gpu::read_buffer(slot::points, fill_.points); }
    auto flows() const { return gpu::sample_image(slot::flow_atlas, flow_atlas_.id()); }
    /// The solver's own buffers, for debug views.
    auto raw() const {
        return gpu::join(gpu::read_buffer(slot::nodes, fill_.nodes), gpu::read_buffer(slot::states, fill_.states));
    }

private:
    void upload(const RenderScene& render_scene, dvec3 eye);
    void pose();
    void make_bricks(bool has_old_ones);
    void make_slabs();
    int count() const { return int(slabs_.of_bodies.size()); }

    gpu::Queue& queue_;
    PassTimer& timer_;
    gpu::Buffer entries_, given_bodies_, bodies_, eyes_, bubbles_, marks_;
    gpu::Image atlas_, flow_atlas_, slab_image_;
    int atlas_layers_ = 0, slab_image_depth_ = 0;
    Slabs slabs_;
    int bubbles_to_place_ = 0; ///< the largest count of bubbles in one body
    FillView fill_;
    float clock_ = 0;
    std::optional<uint64_t> revision_;
    dvec3 eye_{0};
};

} // namespace ooze::render
