#pragma once

#include "render/render_scene.h"
#include "render/view.h"

namespace ooze::render {

/// A range of patches that are drawn together. A patch is the rectangle of screen tiles that one
/// body may cover.
struct PatchLayer {
    int first = 0, end = 0;
    ivec2 groups{0};                  ///< workgroups over pixels (x) and over particles (y)
    bool is_clear_and_marched = true; ///< no body scatters light or is splatted, so a simpler kernel shades the layer
    int filter_passes = 0;            ///< smoothing passes over the splats; near bodies need a second round
    bool has_paint = false, has_overlaps = false, has_others = false;
    bool is_large = false; ///< some body covers so many pixels that they can share rays
};

/// The bodies in view. Rays go from body to body within a layer, and find earlier layers in the picture.
struct PatchLayout {
    Vector<DrawnRing> rings;
    Vector<DrawnPaint> paints;
    Vector<PosedPart> posed_parts;
    Vector<GooPatch> patches;
    Vector<PatchLayer> layers;
};

bool is_splat(const RenderGoo& goo, const HostView& view);
/// kLowDetail, kMediumDetail or kHighDetail, by the view's quality and the body's size in the picture.
int detail_of(const RenderGoo& goo, const HostView& view);
/// Light that was traced through a body serves for as long as this stays the same and is not 0. At the low detail that
/// is two steps, which begin `phase` steps late, so that two passes can take turns.
uint64_t traced_shape_of(const RenderGoo& goo, const HostView& view, double seconds, int phase);
PatchLayout arrange(const RenderScene& render_scene, const HostView& view);

} // namespace ooze::render
