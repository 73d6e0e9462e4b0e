#include "render/goo/patches.h"

#include <algorithm>

namespace ooze::render {
namespace {

struct VisibleGoo {
    int body;
    Rect pixels;
    double distance;
    int layer = 0;
};

/// Whether the body's cells are so small in the picture that marching and splatting look alike.
bool is_far(const RenderGoo& goo, const HostView& view) {
    constexpr double kCellPixels = 3;
    const dvec3 nearest = clamp(view.eye, goo.bounds.low, goo.bounds.high);
    return goo.cell_size < kCellPixels * view.pixel_size_at(nearest);
}

Vector<VisibleGoo> find_visible_goo(const RenderScene& render_scene, const HostView& view) {
    constexpr double kBlockReach = 4; // extra margin in cells, for the debug views that show the grid
    Vector<VisibleGoo> visible;
    for (int body = 0; body < int(render_scene.bodies.size()); ++body) {
        const RenderGoo& goo = render_scene.bodies[body];
        const double margin = view.def.debug != OOZE_DEBUG_NONE ? kBlockReach * goo.cell_size : 0;
        Rect pixels = view.pixels_of(corners_of(goo.drawn_bounds().grown(margin)));
        if (pixels.is_empty()) continue;
        pixels.end = pixels.first + kTileSide * pixels.tiles();
        const dvec3 center = goo.bounds.center();
        visible.push_back(
            {body, pixels, view.constants.pixel_size.y > 0 ? distance(center, view.eye) : view.z_of(center)});
    }
    return visible;
}

} // namespace

bool is_splat(const RenderGoo& goo, const HostView& view) {
    if (view.def.debug == OOZE_DEBUG_PARTICLES) return false;
    return view.def.style == OOZE_GOO_AUTO ? is_far(goo, view) : view.def.style == OOZE_GOO_SPLAT;
}

PatchLayout arrange(const RenderScene& render_scene, const HostView& view) {
    Vector<VisibleGoo> visible = find_visible_goo(render_scene, view);
    std::ranges::stable_sort(visible, std::greater(), &VisibleGoo::distance);
    // Each body goes in the first layer that is later than those of all further bodies that it overlaps.
    for (size_t i = 0; i < visible.size(); ++i) {
        for (const VisibleGoo& behind : std::span(visible).first(i)) {
            if (behind.pixels.overlaps(visible[i].pixels)) visible[i].layer = max(visible[i].layer, behind.layer + 1);
        }
    }
    std::ranges::stable_sort(visible, {}, &VisibleGoo::layer);

    PatchLayout patch_layout;
    for (const VisibleGoo& each : visible) {
        if (each.layer == int(patch_layout.layers.size()))
            patch_layout.layers.push_back({.first = int(patch_layout.patches.size())});
        PatchLayer& layer = patch_layout.layers.back();
        const RenderGoo& goo = render_scene.bodies[each.body];
        const ivec2 tiles = each.pixels.tiles();
        patch_layout.patches.push_back({each.pixels.first, tiles, layer.groups, each.body, int(is_splat(goo, view))});
        layer.end = int(patch_layout.patches.size());
        layer.groups += ivec2(tiles.x * tiles.y, divide_up(goo.particles, kTileSize));
        if (patch_layout.patches.back().is_splat != 0 || goo.look.scattering > 0) layer.is_clear_and_marched = false;
        if (patch_layout.patches.back().is_splat != 0)
            layer.filter_passes = max(layer.filter_passes, is_far(goo, view) ? 2 : 4);
    }
    return patch_layout;
}

} // namespace ooze::render
