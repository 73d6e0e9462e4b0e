#include "render/goo/patches.h"

#include <algorithm>

namespace ooze::render {
namespace {

struct Seen {
    int body;
    Rect pixels;
    double distance;
    int layer = 0;
};

/// Whether its cells are so small in the picture that the two styles look alike.
bool is_far(const Subject& subject, const HostView& view) {
    constexpr double kCellPixels = 3;
    const dvec3 nearest = clamp(view.eye, subject.bounds.low, subject.bounds.high);
    return subject.cell_size < kCellPixels * view.pixel_size_at(nearest);
}

Vector<Seen> find_seen(const RenderScene& subjects, const HostView& view) {
    constexpr double kBlockReach = 4; // cells more, for the views that show the grid
    Vector<Seen> seen;
    for (int body = 0; body < int(subjects.bodies.size()); ++body) {
        const Subject& subject = subjects.bodies[body];
        const double margin = view.def.debug != OOZE_DEBUG_NONE ? kBlockReach * subject.cell_size : 0;
        Rect pixels = view.pixels_of(corners_of(subject.drawn_bounds().grown(margin)));
        if (pixels.is_empty()) continue;
        pixels.end = pixels.first + kTileSide * pixels.tiles();
        const dvec3 center = subject.bounds.center();
        seen.push_back(
            {body, pixels, view.constants.pixel_size.y > 0 ? distance(center, view.eye) : view.z_of(center)});
    }
    return seen;
}

} // namespace

bool is_splat(const Subject& subject, const HostView& view) {
    if (view.def.debug == OOZE_DEBUG_PARTICLES) return false;
    return view.def.style == OOZE_GOO_AUTO ? is_far(subject, view) : view.def.style == OOZE_GOO_SPLAT;
}

Arrangement arrange(const RenderScene& subjects, const HostView& view) {
    Vector<Seen> seen = find_seen(subjects, view);
    std::ranges::stable_sort(seen, std::greater(), &Seen::distance);
    for (size_t i = 0; i < seen.size(); ++i) {
        for (const Seen& behind : std::span(seen).first(i)) {
            if (behind.pixels.overlaps(seen[i].pixels)) seen[i].layer = max(seen[i].layer, behind.layer + 1);
        }
    }
    std::ranges::stable_sort(seen, {}, &Seen::layer);

    Arrangement all;
    for (const Seen& each : seen) {
        if (each.layer == int(all.layers.size())) all.layers.push_back({.first = int(all.patches.size())});
        Layer& layer = all.layers.back();
        const Subject& subject = subjects.bodies[each.body];
        const ivec2 tiles = each.pixels.tiles();
        all.patches.push_back({each.pixels.first, tiles, layer.groups, each.body, int(is_splat(subject, view))});
        layer.end = int(all.patches.size());
        layer.groups += ivec2(tiles.x * tiles.y, divide_up(subject.particles, kTileSize));
        if (all.patches.back().is_splat != 0 || subject.look.scattering > 0) layer.is_clear_and_marched = false;
        if (all.patches.back().is_splat != 0)
            layer.filter_passes = max(layer.filter_passes, is_far(subject, view) ? 2 : 4);
    }
    return all;
}

} // namespace ooze::render
