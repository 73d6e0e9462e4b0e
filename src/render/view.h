#pragma once

#include "render/render_types.h"

namespace ooze::render {

/// Pixels from `first` up to `end`. Starts empty.
struct Rect {
    ivec2 first{std::numeric_limits<int>::max()}, end{0};

    bool is_empty() const { return first.x >= end.x || first.y >= end.y; }
    bool overlaps(const Rect& other) const { return !Rect{max(first, other.first), min(end, other.end)}.is_empty(); }
    void include(const Rect& other) {
        first = min(first, other.first);
        end = max(end, other.end);
    }
    ivec4 packed() const { return {first, end}; }
    ivec2 tiles() const { return (end - first + kTileSide - 1) / kTileSide; }
};

/// A visible body that writes depth, so anything seen through the body must be drawn first.
struct DepthOccluder {
    Rect pixels;
    double z; ///< metres along the view axis to the body's centre
};

/// The eight corners of a box or a frustum in the world, numbered as by tile_corner().
using Corners = std::array<dvec3, 8>;
Corners corners_of(const Box<double>& box);

/// A host's view, validated and converted to the forms that the kernels take.
struct HostView {
    /// Throws for a view that cannot be drawn.
    explicit HostView(const OozeViewDef& given);

    /// The pixels that the convex hull of `corners` may cover.
    Rect pixels_of(const Corners& corners) const;
    /// Metres along the view axis.
    double z_of(dvec3 position) const { return dot(position - eye, dvec3(constants.forward)); }
    /// The minimum and maximum of z_of() over a box.
    std::pair<double, double> z_range_of(const Box<double>& box) const {
        const double half = dot(box.size() / 2.0, abs(dvec3(constants.forward)));
        return {z_of(box.center()) - half, z_of(box.center()) + half};
    }
    double pixel_size_at(dvec3 position) const {
        return constants.pixel_size.x + constants.pixel_size.y * distance(position, eye);
    }

    OozeViewDef def;
    dvec3 eye;
    ViewConstants constants;
    Vector<Light> lights;
    Vector<ShadowView> shadows;
};

/// A view's constants, lights and shadow views on the GPU.
class ViewBuffers {
public:
    explicit ViewBuffers(gpu::Queue& queue);

    void upload(const HostView& view);
    auto constants() const { return gpu::uniforms(slot::view_buffer, view_.id()); }
    /// The bindings of view.glsl, and of lights.glsl.
    auto camera(gpu::Id depth) const { return gpu::join(constants(), gpu::fetch_image(slot::scene_depth, depth)); }
    auto lights(const HostView& view) const {
        return gpu::join(lights_.read_at(slot::lights),
                         gpu::fetch_image(slot::shadow_map, or_blank(view.def.shadow_map)));
    }
    auto sky(const HostView& view) const { return gpu::sample_image(slot::sky_image, or_blank(view.def.sky_image)); }
    auto probe(const HostView& view) const {
        return gpu::sample_image(slot::probe_image, or_blank(view.def.probe_image));
    }
    auto motion(const OozeViewDef& def) const {
        return gpu::write_image(slot::out_motion, def.out_motion != 0 ? def.out_motion : sink_.id());
    }
    /// Substitutes a blank image, which no kernel reads, for an image that the host left out.
    gpu::Id or_blank(gpu::Id image) const { return image != 0 ? image : blank_.id(); }

private:
    gpu::Buffer view_, lights_;
    gpu::Image blank_, sink_; ///< two images, since few APIs let one image be both sampled and stored to
    /// Skips repeated uploads, since a host passes one view to several calls.
    std::array<Vector<std::byte>, 2> uploaded_;
};

} // namespace ooze::render
