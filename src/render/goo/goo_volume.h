#pragma once

#include <optional>

#include "gpu/pass_timer.h"
#include "render/goo/slabs.h"
#include "render/render_types.h"

namespace ooze::render {

/// The GPU data that rays are traced through, for every goo body: blurred fill, bounds, eyes and bubbles.
///
/// - Fill: the density at a grid node as a fraction of rest density. It is 1 inside, 1/2 at the surface and 0 outside.
/// - Block: 4^3 nodes of the solver's sparse grid.
/// - Brick: one block's blurred fill, with a border, in a 3D texture atlas. Rays find bricks through a hash table.
/// - Slab: a dense copy of the fill in a box around one compact body, which rays sample without the hash table.
/// - Flow: the goo's velocity at the nodes, for motion vectors.
/// - Bubble marks: a coarse grid of bit masks that tell which bubbles may be near a point; see marks.glsl.
class GooVolume {
public:
    GooVolume(gpu::Queue& queue, PassTimer& timer);

    /// Returns false if the solver has no grid to draw. The fill is filtered only when it or the time has changed.
    bool update(const RenderScene& render_scene, dvec3 camera);

    /// Call after update(), and before bubbles() is read. The dispatch is slow and small, so issue it just before
    /// independent work, which the GPU can overlap with it.
    void place_bubbles();

    /// Push constants for a dispatch over the items from `first` up to `end`.
    DrawConstants constants(int first, int end) const;
    auto bodies() const { return posed_bodies_.read_at(slot::bodies); }
    /// The bindings of bricks.glsl.
    auto bricks() const {
        return gpu::join(brick_table_.read_at(slot::entries), posed_bodies_.read_at(slot::bodies),
                         gpu::sample_image(slot::atlas, atlas_.id()));
    }
    /// The bindings of march.glsl.
    auto surface() const { return gpu::join(bricks(), gpu::sample_image(slot::slabs, slab_image_.id())); }
    auto eyes() const { return eyes_.read_at(slot::eyes); }
    auto bubbles() const { return gpu::join(bubbles_.read_at(slot::bubbles), bubble_marks_.read_at(slot::marks)); }
    /// The bindings of points.glsl: the particles' positions.
    auto points() const { return gpu::read_buffer(slot::points, solver_buffers_.points); }
    auto dyes() const { return gpu::sample_image(slot::dye_atlas, dye_atlas_.id()); }
    auto flows() const { return gpu::sample_image(slot::flow_atlas, velocity_atlas_.id()); }
    auto states() const { return gpu::read_buffer(slot::states, solver_buffers_.states); }
    /// The solver's own buffers, for debug views.
    auto raw() const { return gpu::join(gpu::read_buffer(slot::nodes, solver_buffers_.nodes), states()); }

private:
    void upload(const RenderScene& render_scene, dvec3 camera);
    /// Computes each body's exact bounds and eyes from the solver's state, which is on the GPU.
    void compute_poses();
    /// Takes each body's shape back to the time that is drawn.
    void rewind();
    /// `has_old_bricks` tells whether the previous step's bricks and their table are still valid.
    void make_bricks(bool has_old_bricks);
    void make_slabs();
    void make_dyes(const RenderScene& render_scene);
    int body_count() const { return int(slabs_.of_bodies.size()); }

    gpu::Queue& queue_;
    PassTimer& timer_;
    gpu::Buffer brick_table_;  ///< the hash table from a block's key to its brick
    gpu::Buffer host_bodies_;  ///< a DrawnBody for each body, as the host uploads it
    gpu::Buffer posed_bodies_; ///< `host_bodies_` with the fields that poses.comp computes
    gpu::Buffer eyes_, bubbles_, bubble_marks_;
    gpu::Image atlas_, velocity_atlas_, slab_image_;
    gpu::Buffer dye_sums_{queue_}, rewound_nodes_{queue_};
    bool is_rewound_ = false;
    gpu::Image dye_atlas_{queue_}; ///< a single texel until a body has several colours
    int dye_layer_count_ = 0;
    int atlas_layer_count_ = 0, slab_image_depth_ = 0;
    Slabs slabs_;
    int bubbles_to_place_ = 0; ///< the largest count of bubbles in one body
    FillView solver_buffers_;
    float bubble_clock_ = 0;           ///< seconds, wrapped to the period of the bubbles' animation
    std::optional<uint64_t> revision_; ///< RenderScene::revision at the last update
    dvec3 camera_{0};                  ///< the camera's position at the last update
};

} // namespace ooze::render
