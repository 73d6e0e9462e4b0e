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

Box<double> bounds_of(std::span<const StringRing> rings, const HostView& view) {
    Box<double> bounds;
    for (const StringRing& ring : rings) bounds.include(Box<double>{ring.center, ring.center}.grown(1.5 * ring.radius));
    return bounds.grown(2 * abs(view.pixel_size_at(bounds.center())));
}

/// Gives the last patch its body's rings.
void add_rings(const RenderGoo& goo, const HostView& view, PatchLayout& patch_layout) {
    GooPatch& patch = patch_layout.patches.back();
    patch.first_ring = patch.end_ring = int(patch_layout.rings.size());
    if (goo.rings.empty() || view.def.debug != OOZE_DEBUG_NONE) return;
    const Box<double> bounds = bounds_of(goo.rings, view);
    patch.ring_depths = float(view.z_of(bounds.center())) + vec2(-0.5f, 0.5f) * float(length(bounds.size()));
    for (const StringRing& ring : std::span(goo.rings).first(min<size_t>(goo.rings.size(), (1 << kRingBits) - 1))) {
        patch_layout.rings.push_back({ring.center - view.eye, ring.radius, ring.axis, ring.slope,
                                      ring.velocity * kFloatStep,
                                      ring.joins_next ? int(patch_layout.patches.size()) - 1 : -1});
    }
    patch_layout.rings.back().patch_number = -1;
    patch.end_ring = int(patch_layout.rings.size());
}

void add_paint(const RenderGoo& goo, PatchLayout& patch_layout) {
    patch_layout.patches.back().paint_number = goo.paint ? int(patch_layout.paints.size()) : -1;
    if (!goo.paint) return;
    Vector<PosedPart>& parts = patch_layout.posed_parts;
    DrawnPaint& paint = patch_layout.paints.emplace_back(goo.paint->drawn);
    paint.first_part = int(parts.size());
    parts.insert(parts.end(), goo.paint->posed_parts.begin(), goo.paint->posed_parts.end());
    paint.end_part = int(parts.size());
}

Vector<VisibleGoo> find_visible_goo(const RenderScene& render_scene, const HostView& view) {
    constexpr double kBlockReach = 4; // extra margin in cells, for the debug views that show the grid
    Vector<VisibleGoo> visible;
    for (int body = 0; body < int(render_scene.bodies.size()); ++body) {
        const RenderGoo& goo = render_scene.bodies[body];
        const double margin = view.def.debug != OOZE_DEBUG_NONE ? kBlockReach * goo.cell_size : 0;
        if (goo.is_hidden) continue;
        Rect pixels = view.pixels_of(corners_of(goo.drawn_bounds().grown(margin)));
        if (const Rect strings = goo.rings.empty() ? Rect() : view.pixels_of(corners_of(bounds_of(goo.rings, view)));
            !strings.is_empty())
            pixels.include(strings);
        if (pixels.is_empty()) continue;
        pixels.end = pixels.first + kTileSide * pixels.tiles();
        const dvec3 center = goo.bounds.center();
        visible.push_back(
            {body, pixels, view.constants.pixel_size.y > 0 ? distance(center, view.eye) : view.z_of(center)});
    }
    return visible;
}

/// Paint and debug views are laid over the picture and not traced, so such a body needs an earlier layer than what is
/// in front of it. A layer is also closed before its buffers outgrow a few pictures.
void assign_layers(std::span<VisibleGoo> visible, const RenderScene& render_scene, const HostView& view) {
    const int max_tiles =
        4 * divide_up(int(view.def.width), kTileSide) * divide_up(int(view.def.height), kTileSide) + 1024;
    int first_open = 0, tiles = 0;
    for (size_t i = 0; i < visible.size(); ++i) {
        VisibleGoo& own = visible[i];
        const int own_tiles = own.pixels.tiles().x * own.pixels.tiles().y;
        if ((tiles += own_tiles) > max_tiles) {
            for (const VisibleGoo& behind : visible.first(i)) first_open = max(first_open, behind.layer + 1);
            tiles = own_tiles;
        }
        own.layer = first_open;
        for (const VisibleGoo& behind : visible.first(i)) {
            if (!behind.pixels.overlaps(own.pixels)) continue;
            const bool is_laid_over = view.def.debug != OOZE_DEBUG_NONE || render_scene.bodies[behind.body].paint;
            own.layer = max(own.layer, behind.layer + int(is_laid_over));
        }
    }
}

/// Gives a patch the nearest bodies of its layer that lie close by, or behind it in the picture.
void add_others(GooPatch& patch, const VisibleGoo& own, std::span<const VisibleGoo> visible,
                const RenderScene& render_scene) {
    const RenderGoo& goo = render_scene.bodies[own.body];
    const Box<double> surroundings = goo.bounds.grown(4 * goo.radius);
    const Rect field = {own.pixels.first - (own.pixels.end - own.pixels.first) / 4,
                        own.pixels.end + (own.pixels.end - own.pixels.first) / 4};
    Vector<std::pair<double, int>> near;
    for (const VisibleGoo& other : visible) {
        if (other.layer != own.layer || other.body == own.body) continue;
        patch.overlaps |= int(other.pixels.overlaps(own.pixels));
        const Box<double>& bounds = render_scene.bodies[other.body].bounds;
        if (surroundings.overlaps(bounds) || (other.distance > own.distance && other.pixels.overlaps(field)))
            near.emplace_back(
                distance(bounds.center(), goo.bounds.center()) * (other.distance > own.distance ? 1 : 1.5), other.body);
    }
    patch.other_count = min(int(near.size()), patch.detail == kLowDetail ? 2 : kMaxOtherBodies);
    std::ranges::partial_sort(near, near.begin() + patch.other_count);
    for (int i = 0; i < patch.other_count; ++i) patch.others[i] = near[i].second;
}

} // namespace

int detail_of(const RenderGoo& goo, const HostView& view) {
    constexpr double kSmallRadius = 1.0 / 36; // of the picture's height
    if (view.def.quality != OOZE_DRAW_MEDIUM) return view.def.quality == OOZE_DRAW_LOW ? kLowDetail : kHighDetail;
    const double pixels = goo.radius / view.pixel_size_at(clamp(view.eye, goo.bounds.low, goo.bounds.high));
    return pixels < kSmallRadius * view.def.height ? kLowDetail : kMediumDetail;
}

uint64_t traced_shape_of(const RenderGoo& goo, const HostView& view, double seconds, int phase) {
    if (goo.still_shape != 0 || goo.identity == 0 || detail_of(goo, view) != kLowDetail) return goo.still_shape;
    return goo.identity + 2 * uint64_t((std::llround(seconds / OOZE_STEP_SECONDS) + phase) / 2);
}

bool is_splat(const RenderGoo& goo, const HostView& view) {
    if (view.def.debug == OOZE_DEBUG_PARTICLES) return false;
    return view.def.style == OOZE_GOO_AUTO ? is_far(goo, view) : view.def.style == OOZE_GOO_SPLAT;
}

PatchLayout arrange(const RenderScene& render_scene, const HostView& view) {
    Vector<VisibleGoo> visible = find_visible_goo(render_scene, view);
    std::ranges::stable_sort(visible, std::greater(), &VisibleGoo::distance);
    assign_layers(visible, render_scene, view);
    std::ranges::stable_sort(visible, {}, &VisibleGoo::layer);

    PatchLayout patch_layout;
    for (const VisibleGoo& each : visible) {
        if (each.layer == int(patch_layout.layers.size()))
            patch_layout.layers.push_back({.first = int(patch_layout.patches.size())});
        PatchLayer& layer = patch_layout.layers.back();
        const RenderGoo& goo = render_scene.bodies[each.body];
        const ivec2 tiles = each.pixels.tiles();
        patch_layout.patches.push_back({each.pixels.first, tiles, layer.groups, each.body, int(is_splat(goo, view))});
        GooPatch& patch = patch_layout.patches.back();
        patch.detail = detail_of(goo, view);
        add_others(patch, each, visible, render_scene);
        layer.has_overlaps = layer.has_overlaps || patch.overlaps != 0;
        layer.has_others = layer.has_others || patch.other_count > 0;
        constexpr double kLargeRadius = 80; // pixels
        layer.is_large = layer.is_large || goo.radius > kLargeRadius * view.pixel_size_at(goo.bounds.center());
        add_rings(goo, view, patch_layout);
        add_paint(goo, patch_layout);
        layer.has_paint = layer.has_paint || goo.paint;
        layer.end = int(patch_layout.patches.size());
        layer.groups += ivec2(tiles.x * tiles.y, divide_up(goo.particles, kTileSize));
        if (patch_layout.patches.back().is_splat != 0 || goo.look.scattering > 0 || goo.dyes.contrast > 0 ||
            goo.glitter > 0)
            layer.is_clear_and_marched = false;
        if (patch_layout.patches.back().is_splat != 0)
            layer.filter_passes = max(layer.filter_passes, is_far(goo, view) ? 2 : 4);
    }
    return patch_layout;
}

} // namespace ooze::render
